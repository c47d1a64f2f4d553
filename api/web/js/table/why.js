// Why a click made no move.

import { getRules } from '../api/catalogue.js';
import { Refused } from '../api/client.js';
import { previewMove } from '../api/matches.js';
import { scope } from '../api/session.js';
import { onlyLooking } from '../frame/access.js';
import { h } from '../lib/dom.js';
import { language, t } from '../lib/i18n.js';
import { inline, ruleText } from '../lib/markdown.js';
import { complain, explain, notify } from '../lib/notice.js';
import { personalize } from './log.js';
import { request } from './prompt.js';

/** @import { Move } from 'kharman-api' */
/** @import { Turn } from './prompt.js' */
/** @import { Words } from './words.js' */

/** An illegal move is told with the server's reason and the rule. @type {(error: unknown, words: Words) => Promise<void>} */
export async function showRefusal(error, words) {
  if (!(error instanceof Refused && error.rule)) return complain(error);
  const rules = await getRules(words.game, language).catch(() => undefined);
  const rule = rules && ruleText(rules.text, error.rule);
  const reason = h('p', 'reason', personalize(error.message, words));
  return notify('bad', explain(error), reason, rule && h('p', 'rule', inline(rule)));
}

/** @type {(turn: Turn, piece?: Element) => string} */
function obstacle({ match, words }, piece) {
  if (match.seat === undefined) return t('You are only watching.', 'شما فقط تماشا می‌کنید.');
  if (scope() === 'read') return onlyLooking();
  if (!match.legal_moves.length) return t('It is not your turn.', 'نوبت شما نیست.');
  const side = piece?.closest('.side:not(.mine)');
  if (!side)
    return (
      piece?.closest('[data-why]')?.getAttribute('data-why') ??
      t('That cannot be chosen now.', 'این را اکنون نمی‌شود برگزید.')
    );
  const owner = words.who(Number(side.getAttribute('data-seat')));
  return t(`That belongs to ${owner}.`, `این مال ${owner} است.`);
}

/** For a click on something that is no part of any move. @type {(turn: Turn, piece?: Element) => void} */
export const explainClick = (turn, piece) =>
  notify('plain', h('strong', '', obstacle(turn, piece)), h('p', '', request(turn)));

/** A preview draws the server's reason, and can play nothing. @type {(turn: Turn, wish: Move) => Promise<void>} */
export const explainWish = (turn, wish) =>
  previewMove(turn.match, wish).then(
    () => explainClick(turn),
    (error) => showRefusal(error, turn.words),
  );
