// The part of Markdown that the rulebooks use: headings, paragraphs, lists, tables and emphasis.

import { h } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * @param {string} source
 * @returns {Child[]}
 */
export function inline(source) {
  return source.split(/(`[^`]+`|\*\*[^*]+\*\*|\*[^*]+\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith('`')) return h('code', { dir: 'ltr' }, part.slice(1, -1));
    return part.startsWith('**')
      ? h('strong', '', inline(part.slice(2, -2)))
      : h('em', '', part.slice(1, -1));
  });
}

/** @param {string} source */
const blocks = (source) => source.trim().split(/\n{2,}/);

/** @param {string} block */
const items = (block) => block.split(/^- /m).slice(1);

/** @param {string} block */
function table(block) {
  const [head = [], , ...rows] = block.split('\n').map((line) => line.split('|').slice(1, -1));
  const titles = h(
    'tr',
    '',
    head.map((cell) => h('th', { scope: 'col' }, inline(cell))),
  );
  const body = rows.map((row) =>
    h(
      'tr',
      '',
      row.map((cell) => h('td', '', inline(cell))),
    ),
  );
  return h(
    'div',
    { class: 'scrolls', tabindex: 0 },
    h('table', '', h('thead', '', titles), h('tbody', '', body)),
  );
}

/** @param {string} block */
function render(block) {
  if (block.startsWith('#')) return h('h3', '', inline(block.replace(/^#+ /, '')));
  if (block.startsWith('- '))
    return h(
      'ul',
      '',
      items(block).map((item) => h('li', '', inline(item))),
    );
  return block.startsWith('|') ? table(block) : h('p', '', inline(block));
}

/** A rulebook below its title. Only the section with the numbered rules starts unfolded. @param {string} source */
export function rulebook(source) {
  const [[, ...opening] = [], ...sections] = source.split(/^## /m).map(blocks);
  const folds = sections.map(([title, ...body]) => {
    const open = body.some((block) => /^- \*\*[A-Z]\d/.test(block));
    return h('details', { open }, h('summary', '', title), body.map(render));
  });
  return [opening.map(render), folds];
}

/**
 * The list item that holds one rule.
 * @param {string} source
 * @param {string} id
 */
export const ruleText = (source, id) =>
  blocks(source)
    .flatMap(items)
    .find((item) => item.startsWith(`**${id}**`));
