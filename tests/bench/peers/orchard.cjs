// Orchard as a boardgame.io game: judged on the server, with hands and the deck kept secret.
const { INVALID_MOVE } = require("boardgame.io/core");

const COLORS = ["red", "orange", "yellow", "green", "blue"];
const HAND = 5;

const byColor = (make) => Object.fromEntries(COLORS.map((color) => [color, make()]));
const size = (hand) => COLORS.reduce((sum, color) => sum + hand[color], 0);
const onServer = (move) => ({ move, client: false, undoable: false });

function refill(hand, deck) {
  for (const color of deck.splice(0, Math.max(0, HAND - size(hand)))) hand[color]++;
  return hand;
}

const orchard = {
  name: "orchard",
  disableUndo: true,

  setup({ ctx, random }) {
    const deck = random.Shuffle(COLORS.flatMap((color) => Array(12).fill(color)));
    const empty = () => byColor(() => 0);
    const hands = ctx.playOrder.map(() => refill(empty(), deck));
    return {
      market: deck.splice(0, 3),
      deck,
      hands,
      trees: hands.map(empty),
      won: hands.map(() => []),
      piles: byColor(() => [1, 2, 3, 4]),
      taken: false,
    };
  },

  playerView: ({ G, playerID }) => ({
    ...G,
    deck: G.deck.length,
    hands: G.hands.map((hand, seat) => (String(seat) === playerID ? hand : size(hand))),
  }),

  moves: {
    take: onServer(({ G, playerID }, color) => {
      const place = G.market.indexOf(color);
      if (G.taken || place < 0) return INVALID_MOVE;
      G.market.splice(place, 1);
      G.market.push(...G.deck.splice(0, 1));
      G.hands[playerID][color]++;
      G.taken = true;
    }),
    stack: onServer(({ G, playerID }, color, count) => {
      if (!G.taken || count < 2 || G.hands[playerID][color] < count) return INVALID_MOVE;
      G.hands[playerID][color] -= count;
      G.trees[playerID][color] += count;
    }),
    sell: onServer(({ G, playerID }, color) => {
      if (!G.taken || G.trees[playerID][color] < 3) return INVALID_MOVE;
      G.trees[playerID][color] -= 3;
      G.won[playerID].push(G.piles[color].shift());
    }),
    end: onServer(({ G, playerID, events }) => {
      if (!G.taken) return INVALID_MOVE;
      refill(G.hands[playerID], G.deck);
      G.taken = false;
      if (G.market.length > 0) events.endTurn();
      else events.endGame({ done: true });
    }),
  },
};

/** Takes the first card, sells and stacks all that it can, and ends the turn. */
function chooseMove(G, seat) {
  if (!G.taken) return ["take", G.market[0]];
  const ripe = COLORS.find((color) => G.trees[seat][color] >= 3);
  if (ripe) return ["sell", ripe];
  const paired = COLORS.find((color) => G.hands[seat][color] >= 2);
  return paired ? ["stack", paired, G.hands[seat][paired]] : ["end"];
}

module.exports = { orchard, chooseMove };
