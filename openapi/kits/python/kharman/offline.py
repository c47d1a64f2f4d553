"""Runs a bot with no server."""

import json
import sys
from contextlib import redirect_stdout

from kharman_client.models import Match

from .runner import Choose


def play_offline(choose: Choose) -> None:
    """Plays under `kharman simulate --bots exec:COMMAND`. What `choose` prints goes to stderr."""
    for line in sys.stdin.buffer:
        with redirect_stdout(sys.stderr):
            move = choose(Match.from_dict(json.loads(line)))
        print(json.dumps(move.to_dict()), flush=True)
