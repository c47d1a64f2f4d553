// A browser notification when it becomes the player's turn or they are invited, if they asked for that.

import { listGames } from '../api/catalogue.js';
import { h } from '../lib/dom.js';
import { list, t, text } from '../lib/i18n.js';
import { namer } from '../lib/names.js';
import { attempt, notify } from '../lib/notice.js';
import { recall, remember } from '../lib/storage.js';
import { field } from '../lib/widgets.js';
import { myDeadline, summons } from '../table/seats.js';

/** @import { Match } from 'kharman-api' */

const WORKER = 'assets/worker.js';
const CAN_NOTIFY = 'Notification' in window && 'serviceWorker' in navigator;

/** Trusted Types refuse a script's address as a string. This policy gives that one address, and no HTML. */
const policy = Reflect.get(window, 'trustedTypes')?.createPolicy('worker', { createScriptURL: () => WORKER });

const isWanted = () => recall('alerts') !== null && CAN_NOTIFY && Notification.permission === 'granted';

/** A phone's browser notifies only through a service worker, and only once that is active. */
async function startWorker() {
  const registration = await navigator.serviceWorker.register(policy?.createScriptURL('') ?? WORKER);
  // `serviceWorker.ready` would wait for ever, since the worker's scope does not cover the page.
  const starting = registration.installing ?? registration.waiting;
  while (starting && starting.state !== 'redundant' && !registration.active)
    await new Promise((changed) => starting.addEventListener('statechange', changed, { once: true }));
  return registration;
}

/** @type {(match: Match, title: string) => Promise<void>} */
async function announce({ id, game, seats }, title) {
  const name = (await listGames()).items.find((it) => it.id === game)?.name;
  const body = `${name ? text(name) : game}: ${list(seats.map(namer(seats)))}`;
  const data = new URL(`#/match/${id}`, location.href).href;
  try {
    // The tag makes one notification of those from several tabs.
    await (await startWorker()).showNotification(title, { body, data, tag: id, icon: 'assets/icon.svg' });
  } catch {
    // The permission or the worker may be back for the next one.
  }
}

/**
 * Closes a match's notification. One that is left on show would be replaced by the next without a sound.
 * @param {Match} match
 */
async function retract({ id }) {
  const registration = await navigator.serviceWorker.getRegistration(WORKER);
  for (const shown of (await registration?.getNotifications({ tag: id })) ?? []) shown.close();
}

/** Goes to the match of each notification that is clicked. */
export function followClicks() {
  if (CAN_NOTIFY) navigator.serviceWorker.addEventListener('message', ({ data }) => (location.hash = data));
}

/** Makes the handler for one player's changed matches. */
export function announcer() {
  /** @type {Map<string, string | undefined>} */
  const told = new Map();
  return async (/** @type {Match[]} */ matches) => {
    for (const match of isWanted() ? matches : []) {
      const call = summons(match);
      // One change may hold the player's own move and the answer to it.
      const mark = call && `${call} ${myDeadline(match)}`;
      const isNew = told.get(match.id) !== mark;
      told.set(match.id, mark);
      if (!isNew) continue;
      if (call && (document.hidden || !document.hasFocus())) await announce(match, call);
      else await retract(match).catch(() => {});
    }
  };
}

/** A browser that keeps no data for sites may give the permission and still refuse the worker. */
const isAllowed = async () =>
  (await Notification.requestPermission()) === 'granted' && startWorker().then(Boolean, () => false);

export function alertsField() {
  if (!CAN_NOTIFY) return undefined;
  const choose = async () => {
    if (box.checked && !(await isAllowed())) {
      box.checked = false;
      notify(
        'bad',
        t('The browser does not let this page notify you.', 'مرورگر نمی‌گذارد این صفحه به شما اعلان بدهد.'),
      );
    }
    remember('alerts', box.checked ? 'on' : null);
    dispatchEvent(new Event('player'));
  };
  const box = h('input', {
    type: 'checkbox',
    name: 'alerts',
    checked: isWanted(),
    onchange: attempt(choose),
  });
  return field(t('Notify me when it is my turn', 'نوبتم که شد خبرم کن'), box);
}
