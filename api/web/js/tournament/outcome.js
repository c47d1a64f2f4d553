// Who runs a tournament, and how it ended.

import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { nameOf } from '../lib/names.js';
import { winnerText } from '../table/log.js';
import { entrantNames } from './standings.js';

/** @import { Player, Tournament } from 'kharman-api' */

/** @param {Player} organizer */
export const organizerLine = ({ id, name }) =>
  h(
    'p',
    '',
    t('Organized by ', 'برگزارکننده: '),
    h('a', { href: `#/player/${id}` }, nameOf({ player: id, name })),
  );

/** @param {Tournament} tournament */
export function outcomeLine(tournament) {
  const { status, standings, abort_reason, finish_reason } = tournament;
  if (abort_reason) {
    const why = {
      creator: t('The organizer called it off.', 'برگزارکننده آن را لغو کرد.'),
      operator: t('The operator called it off.', 'مدیر سرور آن را لغو کرد.'),
      expired: t('It was not started in time.', 'به‌موقع آغاز نشد.'),
    };
    return h('h2', '', why[abort_reason]);
  }
  if (status !== 'finished') return undefined;
  const counted = standings.filter(({ annulled }) => !annulled);
  const names = counted.map(({ entrant }) => entrant).map(entrantNames(tournament));
  const early = t(
    'It ended early, as no further round could be paired.',
    'زودتر تمام شد، چون دور دیگری جور نمی‌شد.',
  );
  return [
    h(
      'h2',
      '',
      names.length
        ? winnerText(
            counted.map(({ rank }) => rank),
            names,
          )
        : t('Nobody wins', 'کسی نبرد'),
    ),
    finish_reason === 'no_pairing' && h('p', '', early),
  ];
}
