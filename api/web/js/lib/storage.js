// A browser may refuse storage. The page then remembers things until it is closed.

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} key */
export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(`kharman.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`kharman.${key}`);
    else localStorage.setItem(`kharman.${key}`, value);
  } catch {
    unsaved.set(key, value);
  }
}
