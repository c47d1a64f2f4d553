"""What a server posts to an app."""

from collections.abc import Iterable
from typing import Protocol

from kharman_client.models import ActivityItem
from standardwebhooks import Webhook, WebhookVerificationError

__all__ = ["WebhookVerificationError", "read_webhook"]


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, str]]: ...


def read_webhook(secret: str, headers: Headers, body: bytes | str) -> ActivityItem:
    """The item in a request's raw body. It raises `WebhookVerificationError` unless that was
    signed with `secret` within five minutes."""
    return ActivityItem.from_dict(Webhook(secret).verify(body, dict(headers.items())))
