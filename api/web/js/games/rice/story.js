import { list, n, seasonName, some, t } from '../../lib/i18n.js';

/** @param {import('kharman-api').SeasonsOfRiceDeck} deck */
const deckName = (deck) => (deck === 'rice' ? t('rice', 'برنج') : seasonName(deck).toLowerCase());

/** @type {import('../index.js').DesignOf<'seasons_of_rice'>['tell']} */
export function tell(effect, words) {
  const who = 'seat' in effect ? words.who(effect.seat) : '';
  const card = 'card' in effect && effect.card ? words.name(effect.card) : '';
  const rice = 'rice' in effect && effect.rice ? words.name(effect.rice) : t('a rice card', 'یک کارت برنج');
  const row = 'row' in effect ? effect.row + 1 : 0;
  switch (effect.type) {
    case 'seasons_of_rice.discarded': {
      const deck = deckName(effect.deck);
      const what = card || t(`one ${deck} card`, `یک کارت ${deck}`);
      return t(`${who} discarded ${what}.`, `${who} ${what} را دور انداخت.`);
    }
    case 'seasons_of_rice.bought':
      return t(`${who} bought ${card} with ${rice}.`, `${who} ${card} را با ${rice} خرید.`);
    case 'seasons_of_rice.planted':
      return t(`${who} planted ${rice} in row ${row}.`, `${who} ${rice} را در ردیف ${row} کاشت.`);
    case 'seasons_of_rice.played':
      return t(`${who} played ${card}.`, `${who} ${card} را بازی کرد.`);
    case 'seasons_of_rice.improved': {
      const old = words.name(effect.replaced);
      return t(
        `${who} replaced ${old} with ${rice} in row ${row}.`,
        `${who} در ردیف ${row} ${rice} را جای ${old} گذاشت.`,
      );
    }
    case 'seasons_of_rice.blocked':
      return t(
        `${who} blocked ${words.who(effect.target)}.`,
        `${who} ${words.who(effect.target)} را مسدود کرد.`,
      );
    case 'seasons_of_rice.drew': {
      const [deck, cards] = [
        deckName(effect.deck),
        effect.cards ? `: ${list(effect.cards.map(words.name))}` : '',
      ];
      return t(
        `${who} drew ${some(effect.count, `${deck} card`)}${cards}.`,
        `${who} ${effect.count} کارت ${deck} کشید${cards}.`,
      );
    }
    case 'seasons_of_rice.discard_owed':
      return t(
        `Row ${row} is mixed, so ${who} must discard a season card.`,
        `ردیف ${row} یکدست نیست، پس ${who} باید یک کارت فصل دور بیندازد.`,
      );
    case 'seasons_of_rice.passed':
      return effect.forced
        ? t(`${who} was blocked and passed.`, `${who} مسدود بود و پاس داد.`)
        : t(`${who} passed.`, `${who} پاس داد.`);
    case 'seasons_of_rice.season_ended':
      return t(`${seasonName(effect.season)} is over.`, `${seasonName(effect.season)} تمام شد.`);
    case 'seasons_of_rice.scored': {
      const { total, rows, bonuses, pass_tokens } = effect.score;
      return t(
        `${who} scored ${total}: ${rows} for rows and ${bonuses} in bonuses, less ${some(pass_tokens, 'pass token')}.`,
        `${who} ${n(total)} امتیاز گرفت: ${n(rows)} از ردیف‌ها و ${bonuses} پاداش، منهای ${pass_tokens} ژتون پاس.`,
      );
    }
    case 'seasons_of_rice.season_started': {
      const [season, market] = [seasonName(effect.season), list(effect.market.map(words.name))];
      return t(
        `${season} begins with ${who}. In the market: ${market}.`,
        `${season} با ${who} آغاز شد. در بازار: ${market}.`,
      );
    }
  }
}
