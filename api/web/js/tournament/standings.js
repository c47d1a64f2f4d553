// Who stands where in a tournament.

import { me } from '../api/session.js';
import { removeEntrant } from '../api/tournaments.js';
import { h } from '../lib/dom.js';
import { n, t } from '../lib/i18n.js';
import { namer } from '../lib/names.js';
import { carefulButton, grid, muted, panel, tag } from '../lib/widgets.js';

/** @import { Tournament, TournamentStanding, WithdrawalReason } from 'kharman-api' */

/** A different name for each entrant, by their number. @param {Tournament} tournament */
export function entrantNames({ standings }) {
  const name = namer(standings);
  const isTwin = (/** @type {string | undefined} */ level) =>
    level && standings.filter((it) => it.level === level).length > 1;
  const names = new Map(
    standings.map((it) => [it.entrant, isTwin(it.level) ? `${name(it)} (${n(it.entrant + 1)})` : name(it)]),
  );
  return (/** @type {number} */ entrant) => names.get(entrant) ?? '';
}

/** @param {WithdrawalReason} reason */
const withdrawalName = (reason) =>
  ({
    left: t('withdrawn', 'کنار رفته'),
    expelled: t('removed', 'حذف شده'),
    absent: t('stayed away', 'غایب'),
    removed: t('can no longer play', 'دیگر نمی‌تواند بازی کند'),
  })[reason];

/** The organizer may not remove someone whom they have played. @type {(tournament: Tournament, standing: TournamentStanding) => boolean} */
function mayRemove({ status, creator, standings, rounds, appeal_by }, { entrant, player, withdrawn }) {
  const own = standings.find((it) => it.player === creator)?.entrant ?? -1;
  const haveMet = rounds.some(({ tables }) =>
    tables.some(({ entrants }) => [own, entrant].every((it) => entrants.includes(it))),
  );
  const isLive = status === 'open' || (status === 'playing' && !appeal_by);
  return isLive && creator === me()?.id && player !== creator && !withdrawn && !haveMet;
}

/** @type {(tournament: Tournament, accept: (answer: Tournament) => void) => HTMLElement} */
export function standingsPanel(tournament, accept) {
  const { id, standings, status, format } = tournament;
  const name = entrantNames(tournament);
  /** @param {TournamentStanding} standing */
  function removal(standing) {
    const { entrant, player } = standing;
    if (!player || !mayRemove(tournament, standing)) return undefined;
    const warning = t(
      `${name(entrant)} leaves the tournament, and cannot enter again.`,
      `${name(entrant)} از تورنمنت بیرون می‌رود و دیگر نمی‌تواند نام بنویسد.`,
    );
    const remove = async () => accept(await removeEntrant(id, player));
    const control = carefulButton(t('Remove', 'حذف'), warning, remove, 'plays');
    control.dataset['key'] = player;
    return h('span', 'small', control);
  }
  /** @param {TournamentStanding} standing */
  const who = ({ entrant, player, withdrawn, annulled }) => [
    player ? h('a', { href: `#/player/${player}` }, name(entrant)) : name(entrant),
    ' ',
    player && player === me()?.id && tag(t('you', 'شما'), 'turn'),
    withdrawn && tag(withdrawalName(withdrawn), 'warn'),
    annulled && tag(t('results annulled', 'نتیجه‌ها باطل'), 'warn'),
  ];
  if (status === 'open') {
    const rows = standings.map((it) => h('li', '', h('span', '', who(it)), removal(it)));
    const none = muted(t('Nobody has entered yet.', 'هنوز کسی نام ننوشته است.'));
    return panel(t('Entrants', 'شرکت‌کنندگان'), rows.length ? h('ul', 'entries', rows) : none);
  }
  const tieBreak = {
    round_robin: t(
      'The tie-break adds up each opponent’s points, times the points scored against them.',
      'تساوی‌شکن جمع امتیاز هر حریف است، ضرب در امتیازی که از او گرفته شده.',
    ),
    swiss: t('The tie-break adds up the opponents’ points.', 'تساوی‌شکن جمع امتیاز حریفان است.'),
  }[format];
  return panel(
    t('Standings', 'جدول'),
    grid(
      [t('Entrant', 'شرکت‌کننده'), t('Points', 'امتیاز'), t('Tie-break', 'تساوی‌شکن')],
      standings.map((it) => [
        [`${n(it.rank)}. `, who(it), ' ', removal(it)],
        h('b', '', n(it.points, 2)),
        n(it.tie_break, 2),
      ]),
    ),
    h(
      'small',
      '',
      t('A win is 1 point, and a shared one a half. ', 'برد 1 امتیاز دارد و برد مشترک نیم. '),
      tieBreak,
    ),
  );
}
