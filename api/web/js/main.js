// The router, which reads the address after `#`, and the frame that it puts around every screen.

import { shrug } from './api/client.js';
import { online } from './api/connection.js';
import { refreshName } from './api/players.js';
import { me, scope, signedOut } from './api/session.js';
import { accessNote, onlyLooking } from './frame/access.js';
import { agenda, drawAgenda, watchAgenda } from './frame/agenda.js';
import { followClicks } from './frame/alerts.js';
import { drawHeader, header } from './frame/header.js';
import { drawConnection, offline, showStalled } from './frame/outage.js';
import { tickClocks } from './lib/clock.js';
import { fill, h, refill } from './lib/dom.js';
import { bookmark } from './lib/history.js';
import { language, speak, t } from './lib/i18n.js';
import { dismiss, explain, notices } from './lib/notice.js';
import { recall } from './lib/storage.js';
import { button, linkButton } from './lib/widgets.js';
import { finishWithdrawal } from './lobby/search.js';
import { leaders } from './screens/leaders.js';
import { lobby } from './screens/lobby.js';
import { organize } from './screens/organize.js';
import { player } from './screens/player.js';
import { profile } from './screens/profile.js';
import { replay, review } from './screens/replay.js';
import { seek } from './screens/seek.js';
import { seeking } from './screens/seeking.js';
import { setup } from './screens/setup.js';
import { stats } from './screens/stats.js';
import { table } from './screens/table.js';
import { tournament } from './screens/tournament.js';
import { tournaments } from './screens/tournaments.js';
import { putDownUnlessAt } from './table/device.js';

/** @import { Child } from './lib/dom.js' */
/** @import { Bookmark } from './lib/history.js' */
/** @typedef {{ id: string, query: URLSearchParams, signal: AbortSignal }} Route `signal` fires on leaving. */
/** @typedef {(route: Route) => Promise<Child>} Screen */

/** @type {Map<string, Screen>} */
const SCREENS = new Map(
  Object.entries({
    '': lobby,
    new: setup,
    seek,
    seeking,
    match: table,
    replay,
    review,
    tournaments,
    tournament,
    organize,
    stats,
    leaders,
    me: profile,
    player,
  }),
);

const FOR_PLAYING = [setup, seek, seeking, organize];

const main = h('main', { tabindex: -1 });
let visit = new AbortController();
/** The screen on show, and for whom it was drawn. @type {{ path?: string, reader?: string, mark?: Bookmark }} */
let shown = {};

/** Who is here, as something to compare. */
const reader = () => [me()?.id, scope(), signedOut()].join();

/** @param {Child} why */
function deadEnd(why) {
  const ways = [linkButton(t('Lobby', 'تالار'), '#/', 'primary'), button(t('Try again', 'دوباره'), show)];
  const title = h('h1', '', t('This page cannot be shown', 'این صفحه باز نشد'));
  return h('div', 'page narrow', title, h('div', 'panel', why, h('div', 'buttons', ways)));
}

/** @type {(screen: Screen | undefined, route: Route) => Promise<Child>} */
async function draw(screen, route) {
  if (!screen) return deadEnd(h('p', '', t('There is no such address.', 'چنین نشانی‌ای وجود ندارد.')));
  if (scope() === 'read' && FOR_PLAYING.includes(screen)) return deadEnd(h('p', '', onlyLooking()));
  return screen(route).catch((error) => deadEnd(explain(error)));
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  speak((recall('language') ?? navigator.language).startsWith('fa') ? 'fa' : 'en');
  Object.assign(document.documentElement, { lang: language, dir: t('ltr', 'rtl') });
  document.title = t('Kharman', 'خرمن');
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  drawHeader();
  drawAgenda();

  const [path = '', search] = location.hash.replace(/^#\/?/, '').split('?');
  const [name = '', id = ''] = path.split('/');
  putDownUnlessAt(id);
  if (shown.mark) shown.mark['scroll'] = scrollY;
  const mark = bookmark();
  const isRefresh = path === shown.path;
  // An inert screen would lose the focus that a refresh is to keep.
  Object.assign(main, { inert: !isRefresh, ariaBusy: 'true' });
  const content = await draw(SCREENS.get(name), { id, query: new URLSearchParams(search), signal });
  if (signal.aborted) return;
  shown = { path, reader: reader(), mark };
  main.classList.toggle('only-looks', scope() === 'read');
  Object.assign(refill(main, accessNote(), content), { inert: false, ariaBusy: null });
  if (isRefresh) return;
  main.focus({ preventScroll: true });
  scrollTo(0, mark['scroll'] ?? 0);
}

/** A name that cannot be read now stays as it was. */
const checkName = () => refreshName().catch(shrug);

function onPlayer() {
  drawHeader();
  watchAgenda();
}

addEventListener('hashchange', () => {
  dismiss();
  void show();
  void checkName();
});
addEventListener('redraw', show);
addEventListener('player', onPlayer);
addEventListener('storage', ({ key }) => {
  if (key?.endsWith('.alerts') || key?.endsWith('.player')) onPlayer();
  if (reader() !== shown.reader) void show();
});
addEventListener('connection', drawConnection);
addEventListener('connection', () => online && finishWithdrawal().catch(shrug));
// Back from another site may bring the page out of the browser's cache, just as it was left.
addEventListener('pagehide', () => {
  visit.abort();
  putDownUnlessAt('');
  fill(main);
});
addEventListener('pageshow', ({ persisted }) => persisted && show());
addEventListener('stalled', (event) => event instanceof CustomEvent && showStalled(event.detail));
document.addEventListener('visibilitychange', () => document.hidden || checkName());
setInterval(() => tickClocks(document.body), 1000);
document.body.append(header, agenda, offline, notices, main);
void show();
void checkName();
watchAgenda();
finishWithdrawal().catch(shrug);
followClicks();
