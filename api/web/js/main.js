// The frame around every screen, and the router, which reads the address after `#`.

import { me } from './api/session.js';
import { fill, h } from './lib/dom.js';
import { isolate, language, speak, t } from './lib/i18n.js';
import { complain, dismiss, explain, notices } from './lib/notice.js';
import { recall, remember } from './lib/storage.js';
import { button, linkButton } from './lib/widgets.js';
import { lobby } from './screens/lobby.js';
import { profile } from './screens/profile.js';
import { replay } from './screens/replay.js';
import { setup } from './screens/setup.js';
import { stats } from './screens/stats.js';
import { table } from './screens/table.js';

/** @import { Child } from './lib/dom.js' */
/** @typedef {{ id: string, query: URLSearchParams, signal: AbortSignal }} Route `signal` fires on leaving. */
/** @typedef {(route: Route) => Promise<Child>} Screen */

/** @type {Map<string, Screen>} */
const SCREENS = new Map(Object.entries({ '': lobby, new: setup, match: table, replay, stats, me: profile }));

const header = h('header', 'top');
const main = h('main', { tabindex: -1 });
let visit = new AbortController();

function drawHeader() {
  const player = me();
  const other = language === 'en' ? 'fa' : 'en';
  const translate = () => {
    remember('language', other);
    void show();
  };
  fill(
    header,
    h(
      'a',
      { class: 'brand', href: '#/' },
      h('img', { src: '/assets/icon.svg', alt: '' }),
      t('Kharman', 'خرمن'),
    ),
    h(
      'nav',
      '',
      h('a', { href: '#/stats' }, t('Statistics', 'آمار')),
      h('a', { href: '/docs/', class: 'wide-only' }, 'API'),
      h('a', { href: '#/me', class: 'player' }, player ? isolate(player.name) : t('Profile', 'نمایه')),
      h('button', { lang: other, onclick: translate }, other === 'fa' ? 'فارسی' : 'English'),
    ),
  );
}

/** @param {Child} why */
function deadEnd(why) {
  const ways = [linkButton(t('Lobby', 'تالار'), '#/', 'primary'), button(t('Try again', 'دوباره'), show)];
  const title = h('h1', '', t('This page cannot be shown', 'این صفحه باز نشد'));
  return h('div', 'page narrow', title, h('div', 'panel', why, h('div', 'buttons', ways)));
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  speak((recall('language') ?? navigator.language).startsWith('fa') ? 'fa' : 'en');
  Object.assign(document.documentElement, { lang: language, dir: t('ltr', 'rtl') });
  document.title = t('Kharman', 'خرمن');
  document.querySelector('dialog')?.close();
  drawHeader();

  const [path = '', search] = location.hash.replace(/^#\/?/, '').split('?');
  const [name = '', id = ''] = path.split('/');
  const screen = SCREENS.get(name);
  main.inert = true;
  const content = screen
    ? await screen({ id, query: new URLSearchParams(search), signal }).catch((error) =>
        deadEnd(explain(error)),
      )
    : deadEnd(h('p', '', t('There is no such address.', 'چنین نشانی‌ای وجود ندارد.')));
  if (signal.aborted) return;
  fill(main, content).inert = false;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener('hashchange', () => {
  dismiss();
  void show();
});
addEventListener('player', drawHeader);
addEventListener('storage', show);
addEventListener('redraw', show);
addEventListener('forgotten', (event) => {
  if (event instanceof CustomEvent) complain(event.detail);
  void show();
});
document.body.append(header, notices, main);
void show();
