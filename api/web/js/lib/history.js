// What each entry of the tab's history remembers, so that Back finds the reader's place.

/** @typedef {Record<string, number | undefined>} Bookmark How far the page was scrolled, and each list unfolded. */

/** @type {Map<number, Bookmark>} */
const bookmarks = new Map();

// A screen is drawn too late for the browser to restore its scrolling.
history.scrollRestoration = 'manual';

export function bookmark() {
  if (typeof history.state !== 'number') history.replaceState(Math.random(), '');
  const found = bookmarks.get(history.state) ?? {};
  bookmarks.set(history.state, found);
  return found;
}

/** Changes the address without leaving the screen. @param {string} address */
export const readdress = (address) => history.replaceState(history.state, '', address);
