// The tables of one round, and the organizer's rulings on them.

import { me } from '../api/session.js';
import { ruleOnTable } from '../api/tournaments.js';
import { h } from '../lib/dom.js';
import { Form, required, submitButton } from '../lib/form.js';
import { n, t, together } from '../lib/i18n.js';
import { button, openDialog, tag } from '../lib/widgets.js';
import { entrantNames } from './standings.js';
import { verdictText } from './verdict.js';

/** @import { Tournament, TournamentRound, TournamentTable } from 'kharman-api' */

/** @param {Tournament} tournament */
export const myEntry = ({ standings }) => standings.find(({ player }) => player && player === me()?.id);

/** @type {(id: string, table: TournamentTable, names: string[]) => void} */
function askForRuling(id, table, [first, second]) {
  const verdicts = [
    { points: [1, 0], label: t(`${first} wins`, `${first} می‌برد`) },
    { points: [0, 1], label: t(`${second} wins`, `${second} می‌برد`) },
    { points: [0.5, 0.5], label: t('A half each', 'هر کدام نیم') },
    { points: [0, 0], label: t('Nothing for either', 'هیچ‌کدام امتیاز نمی‌گیرند') },
  ];
  const form = new Form(`ruling-${table.match}`, 'stack', (form) => {
    const options = verdicts.map(({ label }, index) => /** @type {const} */ ([index, label]));
    const verdict = form.choice('verdict', {
      label: t('The table counts as', 'نتیجهٔ میز'),
      options,
      initial: verdicts.findIndex(({ points }) => points.join() === table.points?.join()),
    });
    const reason = form.text('reason', {
      label: t('Why', 'دلیل'),
      initial: table.ruling?.reason,
      help: t('Everyone can read it, for ever.', 'همه برای همیشه آن را می‌بینند.'),
      fault: required,
      attributes: { maxlength: 500 },
    });
    const send = async () => {
      const points = verdicts[verdict.value]?.points ?? [];
      await ruleOnTable(id, { match: table.match, points, reason: reason.value });
      dialog.close();
    };
    return {
      content: [verdict.field, reason.field, h('div', 'buttons', submitButton(t('Save', 'ذخیره')))],
      send,
    };
  });
  const dialog = openDialog(t('Ruling', 'داوری'), form.element);
  // A draft that came back would pass for the ruling that stands.
  dialog.addEventListener('close', () => form.forget());
}

/** @type {(tournament: Tournament, round: TournamentRound, missing: Map<string, number[]>) => HTMLElement} */
export function roundTables(tournament, { tables, byes }, missing) {
  const { id, status, creator } = tournament;
  const [name, mine] = [entrantNames(tournament), myEntry(tournament)?.entrant];
  const rows = tables.map((table) => {
    const { match, entrants, points } = table;
    const names = entrants.map(name);
    const mayRule = status === 'playing' && creator === me()?.id && !entrants.some((it) => it === mine);
    const rule = mayRule && button(t('Rule…', 'داوری…'), async () => askForRuling(id, table, names), 'plays');
    if (rule) rule.dataset['key'] = match;
    const late = missing.get(match)?.map((seat) => names[seat] ?? '');
    const isAwaited = status === 'playing' && !points && late;
    const remark =
      isAwaited && late.length
        ? t(`Waiting for ${together(late)}…`, `در انتظار ${together(late)}…`)
        : verdictText(table, names);
    const state = points
      ? h('b', '', points.map((it) => n(it, 1)).join(t(' – ', ' به ')))
      : isAwaited && tag(late.length ? t('Not started', 'آغاز نشده') : t('Under way', 'در جریان'));
    const link = h('a', { href: `#/match/${match}` }, names.join(t(' against ', ' در برابر ')));
    return h('li', '', h('span', '', link, h('small', '', remark)), h('span', 'tags', state, rule));
  });
  const resting = byes.map(({ entrant, points }) =>
    h('li', '', t(`${name(entrant)} has no table`, `${name(entrant)} میز ندارد`), h('b', '', n(points, 1))),
  );
  return h('ul', 'entries small', rows, resting);
}
