"""What a generated client of Kharman lacks: retries, streams that resume, and a runner for bots."""

from kharman_client import models
from kharman_client.models import Match
from kharman_client.unknown import Unknown, UnknownValue

from .asynchronous import AsyncBot, AsyncChanges, AsyncKharman, async_paged
from .blocking import Bot, Changes, Kharman, paged
from .offline import play_offline
from .retry import Refusal
from .runner import AsyncChoose, Choose, Move
from .session import unwrap
from .webhook import WebhookVerificationError, read_webhook

__all__ = [
    "AsyncBot",
    "AsyncChanges",
    "AsyncChoose",
    "AsyncKharman",
    "Bot",
    "Changes",
    "Choose",
    "Kharman",
    "Match",
    "Move",
    "Refusal",
    "Unknown",
    "UnknownValue",
    "WebhookVerificationError",
    "async_paged",
    "models",
    "paged",
    "play_offline",
    "read_webhook",
    "unwrap",
]
