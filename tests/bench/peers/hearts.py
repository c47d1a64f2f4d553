"""python3 hearts.py SECONDS: prints the actions a CPU second of OpenSpiel's random Hearts.

The playouts run wholly in C++, as the rollouts of a search that has one simulation.
"""

import random
import statistics
import sys
import time

import pyspiel  # type: ignore[import-not-found]

HEARTS = pyspiel.load_game("hearts")
PLAYOUTS_PER_DEAL = 2000


def deal() -> pyspiel.State:
    state = HEARTS.new_initial_state()
    while state.is_chance_node():
        state.apply_action(random.choice(state.legal_actions()))
    return state


def actions_left(state: pyspiel.State) -> int:
    end = state.clone()
    while not end.is_terminal():
        end.apply_action(random.choice(end.legal_actions()))
    return len(end.history()) - len(state.history())


def actions_per_second(seconds: float) -> float:
    evaluator = pyspiel.RandomRolloutEvaluator(PLAYOUTS_PER_DEAL, 1)
    bot = pyspiel.MCTSBot(HEARTS, evaluator, 2, 1, 1000, False, 1, False)
    actions = spent = 0.0
    while spent < seconds:
        state = deal()
        # The search does not tell how long its playouts were.
        actions += PLAYOUTS_PER_DEAL * statistics.mean(actions_left(state) for _ in range(5))
        start = time.process_time()
        bot.mcts_search(state)
        spent += time.process_time() - start
    return actions / spent


if __name__ == "__main__":
    print(actions_per_second(float(sys.argv[1])))
