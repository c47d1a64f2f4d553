// The form for a new match, or for one that plays on from a position of a finished match.

import { createMatch, forkMatch, getGame, getMatch, signIn } from '../api/routes.js';
import { me } from '../api/session.js';
import { designOf } from '../games/index.js';
import { fill, h, times } from '../lib/dom.js';
import { duration, n, t, text } from '../lib/i18n.js';
import { attempt } from '../lib/notice.js';
import { field, linkButton, select } from '../lib/widgets.js';
import { botName, seatBadge, seatName } from '../table/words.js';

/** @import { BotLevel, CreateMatchRequest, GameOption, SeatRequest, Visibility } from 'kharman-api' */
/** @import { Screen } from '../main.js' */
/** @typedef {'me' | 'open' | BotLevel} Sitter */

const WEEK = 604_800;
const CLOCKS = [30, 120, 600, 3600, 86_400, WEEK];

/** @type {(sitter: Sitter) => SeatRequest} */
const seatRequest = (sitter) =>
  sitter === 'me' || sitter === 'open' ? { kind: sitter } : { kind: 'bot', level: sitter };

/** @param {Sitter[]} sitters Changed in place. */
function seatFields(sitters) {
  /** @type {[Sitter, string][]} */
  const choices = [
    ['me', t('At this device', 'با همین دستگاه')],
    ['open', t('A friend, by link', 'یک دوست، با پیوند')],
    ['easy', botName('easy')],
    ['medium', botName('medium')],
    ['hard', botName('hard')],
  ];
  return sitters.map((sitter, seat) =>
    field(
      [seatBadge(seat), ' ', seatName(seat)],
      select(choices, sitter, (chosen) => (sitters[seat] = chosen)),
    ),
  );
}

/** @type {(label: string, help: string, onChange: (checked: boolean) => void) => HTMLElement} */
function checkbox(label, help, onChange) {
  const box = h('input', { type: 'checkbox', onchange: () => onChange(box.checked) });
  return field(label, box, help);
}

/** @type {(option: GameOption, options: Record<string, unknown>) => HTMLElement} */
function optionField({ id, name, text: help, values, min, max }, options) {
  const set = (/** @type {unknown} */ value) => (options[id] = value);
  if (values.length)
    return field(
      text(name),
      select(
        values.map((it) => [it.id, text(it.name)]),
        String(options[id]),
        set,
      ),
      text(help),
    );
  if (max === undefined) return checkbox(text(name), text(help), set);
  const input = h('input', {
    type: 'number',
    min,
    max,
    onchange: () => set(input.value ? Number(input.value) : undefined),
  });
  return field(text(name), input, text(help));
}

/** @param {CreateMatchRequest} terms Changed in place. */
function audienceFields(terms) {
  /** @type {[Visibility, string][]} */
  const audiences = [
    ['public', t('Everyone, in the lobby', 'همه، در تالار')],
    ['unlisted', t('Anyone with the link', 'هر که پیوند را دارد')],
    ['private', t('Only its players', 'فقط بازیکنانش')],
  ];
  return [
    field(
      t('Who can see it', 'چه کسی می‌بیند'),
      select(audiences, terms.visibility ?? 'public', (chosen) => (terms.visibility = chosen)),
    ),
    checkbox(
      t('Rated', 'رده‌بندی‌شده'),
      t(
        'Counts for the leaderboard. Everyone must be able to see it, and each seat needs a different person.',
        'در رده‌بندی حساب می‌شود. باید همگانی باشد و هر صندلی را آدم دیگری بگیرد.',
      ),
      (rated) => (terms.rated = rated),
    ),
  ];
}

/** @type {Screen} */
export async function setup({ id, query }) {
  const [parentId, at] = [query.get('from'), Number(query.get('at'))];
  const parent = parentId ? await getMatch(parentId, {}, at) : undefined;
  const game = await getGame(id, parent?.rules_version);
  /** @type {Sitter} */
  const others = /** @type {const} */ (['me', 'open']).find((it) => it === query.get('with')) ?? 'medium';
  const sitters = times(parent?.seats.length ?? game.min_players, (seat) =>
    seat === (parent?.to_move[0] ?? 0) ? 'me' : others,
  );
  const options = { ...game.default_options };
  const clock = { seconds_per_move: WEEK };
  /** @type {CreateMatchRequest} */
  const terms = {
    game: game.id,
    seats: [],
    options,
    clock,
    visibility: others === 'medium' ? 'public' : 'unlisted',
  };

  const name = h('input', {
    value: me()?.name,
    maxlength: 40,
    dir: 'auto',
    autocomplete: 'nickname',
    placeholder: t('Guest', 'مهمان'),
  });
  const seats = h('div', 'fields', seatFields(sitters));
  const counts = times(game.max_players - game.min_players + 1, (index) => game.min_players + index);
  const count = select(
    counts.map((it) => [String(it), n(it)]),
    String(sitters.length),
    (chosen) => {
      sitters.splice(0, sitters.length, ...times(Number(chosen), (seat) => sitters[seat] ?? others));
      fill(seats, seatFields(sitters));
    },
  );
  const clocks = select(
    CLOCKS.map((it) => [String(it), duration(it)]),
    String(WEEK),
    (chosen) => (clock.seconds_per_move = Number(chosen)),
  );

  const start = async () => {
    await signIn(name.value.trim());
    const seats = sitters.map(seatRequest);
    const match = await (parent
      ? forkMatch(parent.id, { at, seats, clock })
      : createMatch({ ...terms, seats }));
    location.hash = `#/match/${match.id}`;
  };
  const title = text(game.name);
  return h(
    'div',
    'page narrow',
    h(
      'h1',
      '',
      parent
        ? t(`Play on: ${title}`, `ادامهٔ بازی: ${title}`)
        : t(`New match: ${title}`, `مسابقهٔ تازه: ${title}`),
    ),
    h(
      'form',
      { class: 'panel', onsubmit: attempt(start) },
      h('div', `cover ${game.id}`, designOf(game.id).cover()),
      parent &&
        h(
          'p',
          '',
          t(
            'A new match starts from that position, with the same deal.',
            'مسابقه‌ای تازه از همان وضعیت و با همان ترتیب کارت‌ها آغاز می‌شود.',
          ),
        ),
      h(
        'div',
        'fields',
        field(t('Your name', 'نام شما'), name),
        !parent && field(t('Players', 'شمار بازیکنان'), count),
      ),
      seats,
      h(
        'div',
        'fields',
        !parent && game.options.map((option) => optionField(option, options)),
        field(
          t('Time for each move', 'زمان هر حرکت'),
          clocks,
          t('A player who runs out of time forfeits.', 'هر که وقتش تمام شود می‌بازد.'),
        ),
        !parent && audienceFields(terms),
      ),
      h(
        'div',
        'buttons',
        h('button', 'button primary', t('Start', 'آغاز')),
        linkButton(t('Back', 'بازگشت'), parent ? `#/replay/${parent.id}?at=${at}` : '#/'),
      ),
    ),
  );
}
