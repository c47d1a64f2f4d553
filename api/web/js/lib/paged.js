// A list that the server pages.

import { h } from './dom.js';
import { t } from './i18n.js';
import { button } from './widgets.js';

/**
 * It is `undefined` if the server has nothing.
 * @template Item
 * @param {string} look
 * @param {(cursor: string | undefined) => Promise<{ items: Item[], next_cursor?: string }>} load
 * @param {(item: Item) => HTMLElement | undefined} draw
 */
export async function pagedList(look, load, draw) {
  const list = h('ul', look);
  /** @type {string | undefined} */
  let cursor;
  const addPage = async () => {
    const { items, next_cursor } = await load(cursor);
    list.append(...items.flatMap((it) => draw(it) ?? []));
    cursor = next_cursor;
    more.hidden = !cursor;
  };
  const more = h('div', 'buttons small', button(t('More', 'بیشتر'), addPage));
  await addPage();
  return list.hasChildNodes() || cursor ? [list, more] : undefined;
}
