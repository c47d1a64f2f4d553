// The form for a new tournament.

import { getGame } from '../api/catalogue.js';
import { signIn } from '../api/players.js';
import { createTournament } from '../api/tournaments.js';
import { formPage } from '../forms/page.js';
import { LEVELS } from '../forms/seats.js';
import { MINUTES, clockEntry, ratedEntry, rulesEntries } from '../forms/terms.js';
import { h } from '../lib/dom.js';
import { Form, required, submitButton } from '../lib/form.js';
import { n, period, t } from '../lib/i18n.js';
import { botName } from '../lib/names.js';
import { linkButton } from '../lib/widgets.js';
import { formatName } from '../tournament/terms.js';

/** @import { Game } from 'kharman-api' */

const FORMATS = /** @type {const} */ (['round_robin', 'swiss']);
const TIMES_TO_SIT = [120, 600, 3600, 86_400];
const MAX_ROUNDS = 63;
const TIMES_TO_APPEAL = [0, 600, 3600, 86_400];

/** @param {Form} form */
const roundsEntry = (form) =>
  form.number('rounds', {
    label: t('Rounds', 'شمار دورها'),
    help: t(
      'It needs about twice as many entrants as rounds to start. Leave this empty for as many as suit the entrants.',
      'برای آغاز، شرکت‌کنندگان باید حدود دو برابر دورها باشند. خالی بگذارید تا به تناسب شمارشان تعیین شود.',
    ),
    min: 1,
    max: MAX_ROUNDS,
  });

/** @type {(form: Form, game: Game) => import('../lib/form.js').Drawing} */
function draw(form, game) {
  const title = form.text('title', {
    label: t('Its name', 'نام تورنمنت'),
    help: t('Everyone can read it, for ever.', 'همه برای همیشه آن را می‌بینند.'),
    fault: required,
    attributes: { maxlength: 100 },
  });
  const format = form.choice('format', {
    label: t('Format', 'شیوه'),
    options: FORMATS.map((it) => /** @type {const} */ ([it, formatName(it)])),
    initial: 'round_robin',
    help: t(
      'In a round robin everyone meets everyone. A Swiss has fewer rounds, between those with like points.',
      'در دوره‌ای همه با هم بازی می‌کنند. سوئیسی دورهای کمتری دارد، میان هم‌امتیازها.',
    ),
  });
  const rounds = format.value === 'swiss' ? roundsEntry(form) : undefined;
  const legs = form.choice('legs', {
    label: t('Tables for each pair', 'میز برای هر دو حریف'),
    options: [1, 2].map((it) => /** @type {const} */ ([it, n(it)])),
    initial: 1,
    help: t(
      'Two are played at the same time, with the seats swapped.',
      'دو میز هم‌زمان و با صندلی‌های جابه‌جا بازی می‌شود.',
    ),
  });
  const wait = form.choice('wait', {
    label: t('Time to sit down', 'زمان نشستن سر میز'),
    options: TIMES_TO_SIT.map((it) => /** @type {const} */ ([it, period(it)])),
    initial: 600,
  });
  const appeal = form.choice('appeal', {
    label: t('Time for appeals', 'مهلت اعتراض'),
    options: TIMES_TO_APPEAL.map((it) => /** @type {const} */ ([it, it ? period(it) : t('None', 'هیچ')])),
    initial: 600,
    help: t(
      'You can still rule for so long after the last table.',
      'تا این مدت پس از آخرین میز هنوز می‌توانید داوری کنید.',
    ),
  });
  const { fields, ...rules } = rulesEntries(form, game);
  const [clock, rated] = [clockEntry(form, MINUTES), ratedEntry(form)];
  const bots = LEVELS.map((level) => ({
    level,
    ...form.tick(level, { label: t(`${botName(level)} enters`, `${botName(level)} هم باشد`) }),
  }));
  const send = async () => {
    await signIn();
    const { id } = await createTournament({
      name: title.value,
      game: game.id,
      format: format.value,
      rounds: rounds?.value,
      legs: legs.value,
      bots: bots.filter(({ value }) => value).map(({ level }) => level),
      clock: { seconds_per_move: clock.value },
      rated: rated.value,
      join_within: wait.value,
      appeal_within: appeal.value,
      ...rules,
    });
    location.hash = `#/tournament/${id}`;
  };
  const content = [
    h(
      'div',
      'fields',
      title.field,
      format.field,
      rounds?.field,
      legs.field,
      wait.field,
      appeal.field,
      fields,
      clock.field,
    ),
    h(
      'div',
      'fields',
      bots.map(({ field }) => field),
      rated.field,
    ),
    h(
      'div',
      'buttons',
      submitButton(t('Open for entries', 'آغاز نام‌نویسی')),
      linkButton(t('Back', 'بازگشت'), '#/tournaments'),
    ),
  ];
  return { content, send };
}

/** @type {import('../main.js').Screen} */
export async function organize({ id }) {
  const game = await getGame(id);
  const form = new Form('organize', 'stack', (form) => draw(form, game));
  return formPage(t('New tournament', 'تورنمنت تازه'), game, form.element);
}
