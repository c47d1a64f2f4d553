// Orchard for both peers: judged on the server, with hands and the deck kept secret.
const COLORS = ["red", "orange", "yellow", "green", "blue"];
const HAND = 5;

const byColor = (make) => Object.fromEntries(COLORS.map((color) => [color, make()]));
const size = (hand) => COLORS.reduce((sum, color) => sum + hand[color], 0);

function refill(hand, deck) {
  for (const color of deck.splice(0, Math.max(0, HAND - size(hand)))) hand[color]++;
  return hand;
}

/** A game for two. */
function deal(shuffle) {
  const deck = shuffle(COLORS.flatMap((color) => Array(12).fill(color)));
  const empty = () => byColor(() => 0);
  const hands = [refill(empty(), deck), refill(empty(), deck)];
  return {
    market: deck.splice(0, 3),
    deck,
    hands,
    trees: hands.map(empty),
    won: hands.map(() => []),
    piles: byColor(() => [1, 2, 3, 4]),
    taken: false,
  };
}

const view = (game, seat) => ({
  ...game,
  deck: game.deck.length,
  hands: game.hands.map((hand, holder) => (holder === seat ? hand : size(hand))),
});

/** Each plays a move for the seat whose turn it is, and says whether it was legal. */
const moves = {
  take(game, seat, color) {
    const place = game.market.indexOf(color);
    if (game.taken || place < 0) return false;
    game.market.splice(place, 1);
    game.market.push(...game.deck.splice(0, 1));
    game.hands[seat][color]++;
    game.taken = true;
    return true;
  },
  stack(game, seat, color, count) {
    if (!game.taken || count < 2 || game.hands[seat][color] < count) return false;
    game.hands[seat][color] -= count;
    game.trees[seat][color] += count;
    return true;
  },
  sell(game, seat, color) {
    if (!game.taken || game.trees[seat][color] < 3) return false;
    game.trees[seat][color] -= 3;
    game.won[seat].push(game.piles[color].shift());
    return true;
  },
  end(game, seat) {
    if (!game.taken) return false;
    refill(game.hands[seat], game.deck);
    game.taken = false;
    return true;
  },
};

const isOver = (game) => !game.taken && game.market.length === 0;

/** Takes the first card, sells and stacks all that it can, and ends the turn. */
function chooseMove(game, seat) {
  if (!game.taken) return ["take", game.market[0]];
  const ripe = COLORS.find((color) => game.trees[seat][color] >= 3);
  if (ripe) return ["sell", ripe];
  const paired = COLORS.find((color) => game.hands[seat][color] >= 2);
  return paired ? ["stack", paired, game.hands[seat][paired]] : ["end"];
}

module.exports = { chooseMove, deal, isOver, moves, view };
