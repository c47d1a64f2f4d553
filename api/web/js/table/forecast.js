// What a move would do and cost, from the server's preview, before it is made.

import { Refused, pause } from '../api/client.js';
import { previewMove } from '../api/matches.js';
import { designOf } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { sentence, signed, t } from '../lib/i18n.js';
import { tag } from '../lib/widgets.js';
import { labelOf } from './labels.js';

/** @import { Move, Preview } from 'kharman-api' */
/** @import { Turn } from './prompt.js' */

/** A pointer that only crosses a card asks for nothing. */
const HOVER_MILLISECONDS = 150;

/** @type {(turn: Turn, preview: Preview) => import('../lib/dom.js').Child} */
function outcome({ match, view, words }, preview) {
  const [design, seat] = [designOf(match.game), match.seat ?? 0];
  /** @type {(view: Turn['view'], scores: number[] | undefined) => Map<string, number>} */
  const count = (view, scores) =>
    new Map([...(design.holdings?.(view, seat, words) ?? []), [t('Points', 'امتیاز'), scores?.[seat] ?? 0]]);
  const before = count(view, match.scores);
  const changes = [...count(preview.view, preview.scores)].map(([name, after]) => {
    const change = after - (before.get(name) ?? 0);
    return change !== 0 && [tag(`${name} ${signed(change)}`, change > 0 ? 'gain' : 'cost'), ' '];
  });
  const remarks = new Set(preview.effects.flatMap((effect) => design.remark(effect) ?? []));
  if (preview.certain && !preview.to_move.length) remarks.add(t('It ends the game.', 'بازی تمام می‌شود.'));
  if (!preview.certain)
    remarks.add(t('Unseen cards may change this.', 'کارت‌های ندیده شاید این را عوض کند.'));
  return [changes, [...remarks].join(' ')];
}

export class Forecast {
  element = h('p', { class: 'forecast', role: 'status' });
  #asking = new AbortController();

  clear() {
    this.#asking.abort();
    fill(this.element);
  }

  /** @type {(turn: Turn, move: Move) => Promise<void>} */
  async show(turn, move) {
    this.clear();
    const { signal } = (this.#asking = new AbortController());
    const isChosen = turn.picker.whole !== undefined;
    this.element.classList.toggle('floats', !isChosen);
    if (!isChosen) await pause(HOVER_MILLISECONDS, signal);
    if (signal.aborted) return;
    const title = [h('b', '', sentence(labelOf(turn.match, move, turn.words))), ' '];
    fill(this.element, title);
    const told = await previewMove(turn.match, move, signal).then(
      (preview) => outcome(turn, preview),
      (error) =>
        error instanceof Refused
          ? t('No preview could be had.', 'پیش‌نمایش به دست نیامد.')
          : Promise.reject(error),
    );
    if (!signal.aborted) fill(this.element, title, h('span', 'outcome', told));
  }
}
