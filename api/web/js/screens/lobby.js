// The first screen: the games, and the matches to play, join or watch.

import { createMatch, getGame, listGames, listMatches, signIn } from '../api/routes.js';
import { me } from '../api/session.js';
import { designOf, hasTable } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { date, list, n, t, text } from '../lib/i18n.js';
import { button, linkButton, panel } from '../lib/widgets.js';
import { tag } from '../table/pieces.js';
import { rulesButton } from '../table/rules.js';
import { mySeats, occupantName } from '../table/words.js';

/** @import { Game, MatchSummary } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Screen } from '../main.js' */

const REFRESH_MILLISECONDS = 5000;

/** @param {Game} game */
function gameCard(game) {
  const playBot = async () => {
    await signIn();
    const bots = Array(game.min_players - 1).fill({ kind: 'bot', level: 'medium' });
    location.hash = `#/match/${(await createMatch({ game: game.id, seats: [{ kind: 'me' }, ...bots] })).id}`;
  };
  const { id, min_players: least, max_players: most } = game;
  return h(
    'section',
    { class: 'panel game', 'aria-label': text(game.name) },
    h('div', `cover ${id}`, designOf(id).cover()),
    h('h2', '', text(game.name), tag(t(`${least}–${most} players`, `${least} تا ${most} بازیکن`))),
    h('p', '', text(game.summary)),
    button(t('Play a bot', 'بازی با ربات'), playBot, 'primary'),
    h(
      'div',
      'ways small',
      linkButton(t('With friends', 'با دوستان'), `#/new/${id}?with=open`),
      linkButton(t('At one device', 'با یک دستگاه'), `#/new/${id}?with=me`),
      linkButton(t('Set up…', 'تنظیم…'), `#/new/${id}`),
      rulesButton(game),
    ),
  );
}

/** @type {(match: MatchSummary, games: Game[]) => HTMLElement | undefined} */
function matchRow(match, games) {
  const game = games.find(({ id }) => id === match.game);
  if (!game) return undefined;
  const { id, status, result, seats } = match;
  const players = seats.map(
    (it) => `${occupantName(it)}${result ? ` (${n(result.scores[it.seat] ?? 0)})` : ''}`,
  );
  const invited = seats.some(({ kind, player }) => kind === 'invited' && player === me()?.id);
  const due = mySeats(match).some((seat) => match.to_move.includes(seat) && !seats[seat]?.forfeited);
  const state = {
    open: t('Waiting', 'در انتظار'),
    playing: t('Playing', 'در جریان'),
    finished: t('Replay', 'بازپخش'),
    aborted: t('Called off', 'لغو شده'),
  }[status];
  const label = due
    ? tag(t('Your turn', 'نوبت شما'), 'turn')
    : invited
      ? tag(t('Invited', 'دعوت شده‌اید'), 'turn')
      : tag(state);
  const link = h(
    'a',
    { href: `#/${result ? 'replay' : 'match'}/${id}` },
    h('b', '', text(game.name)),
    label,
    h('span', '', list(players)),
    h('small', '', date(match.updated_at)),
  );
  return h('li', '', link);
}

async function loadShelves() {
  const player = me()?.id;
  const queries = [
    player && { my_turn: true, limit: 50 },
    player && { player, limit: 12 },
    { status: 'open', limit: 12 },
    { status: 'playing', limit: 6 },
    { status: 'finished', limit: 6 },
  ];
  const pages = await Promise.all(
    queries.map(async (query) => (query ? (await listMatches(query)).items : [])),
  );
  // A match stands only on the first shelf that it belongs to.
  const seen = new Set();
  return pages.map((matches) => matches.filter(({ id }) => !seen.has(id) && seen.add(id)));
}

/** @type {(shelves: MatchSummary[][], games: Game[]) => Child[]} */
function drawShelves([due = [], mine = [], open = [], playing = [], finished = []], games) {
  /** @type {(title: string, matches: MatchSummary[], empty?: string) => Child} */
  const shelf = (title, matches, empty) =>
    matches.length
      ? panel(
          title,
          h(
            'ul',
            'matches',
            matches.map((match) => matchRow(match, games)),
          ),
        )
      : empty && panel(title, h('p', 'muted', empty));
  return [
    shelf(t('Your turn', 'نوبت شما'), due),
    shelf(t('Your matches', 'مسابقه‌های شما'), mine),
    shelf(
      t('Open matches', 'مسابقه‌های باز'),
      open,
      t('Nobody is waiting for a player.', 'کسی منتظر بازیکن نیست.'),
    ),
    shelf(
      t('Watch', 'تماشا'),
      [...playing, ...finished],
      t('No other matches yet.', 'هنوز مسابقهٔ دیگری نیست.'),
    ),
  ];
}

/** @type {Screen} */
export async function lobby({ signal }) {
  const ids = (await listGames()).items.map(({ id }) => id).filter(hasTable);
  const [games, first] = await Promise.all([Promise.all(ids.map((id) => getGame(id))), loadShelves()]);
  const [due, shelves] = [h('div', 'due'), h('div', 'shelves')];
  const draw = (/** @type {MatchSummary[][]} */ matches) => {
    const [yourTurn, ...others] = drawShelves(matches, games);
    fill(due, yourTurn).hidden = !yourTurn;
    fill(shelves, others);
  };
  draw(first);
  let shown = JSON.stringify(first);
  const refresh = async () => {
    if (signal.aborted) return;
    // A failed refresh leaves the lists as they were, and the next one tries again.
    const latest = document.hidden ? undefined : await loadShelves().catch(() => undefined);
    if (latest && JSON.stringify(latest) !== shown) {
      shown = JSON.stringify(latest);
      draw(latest);
    }
    setTimeout(refresh, REFRESH_MILLISECONDS);
  };
  setTimeout(refresh, REFRESH_MILLISECONDS);
  return h(
    'div',
    'page',
    h('h1', '', t('Pull up a chair', 'بفرمایید سر میز')),
    h(
      'p',
      'lead',
      t(
        'Games of harvest and village life. No sign-up: pick one and play.',
        'بازی‌هایی از خرمن و زندگی روستا. ثبت‌نام نمی‌خواهد: یکی را برگزینید و بازی کنید.',
      ),
    ),
    due,
    h('div', 'games', games.map(gameCard)),
    shelves,
  );
}
