"""What `Kharman` and `AsyncKharman` share."""

from dataclasses import replace

from kharman_client import AuthenticatedClient
from kharman_client.api.players import create_player
from kharman_client.models import NameRequest

from .link import AsyncioLink, BlockingLink
from .session import BlockingFront, Session, unwrap
from .signing import Signer


class Server:
    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        user: str | None = None,
        signing_key: str | None = None,
        patience: float = 300,
    ) -> None:
        """Without a token, it is a spectator. With an app's token, it acts for the app's `user`.

        With `signing_key`, an Ed25519 private key in PEM, the seats that it takes sign their moves.
        A request that fails for a passing reason is repeated for up to `patience` seconds.
        """
        self.url, self.token = url, token
        signer = None if signing_key is None else Signer(signing_key)
        #: The public half of `signing_key`, in hex.
        self.public_key = signer.public_key if signer else None
        self._blocking = Session(BlockingLink(), url, token, user, signer, patience)
        self._asyncio = replace(self._blocking, link=AsyncioLink())
        #: Give it to any generated operation, `sync` or `asyncio`.
        self.api = AuthenticatedClient(url, token or "")
        self.api.set_httpx_client(BlockingFront(self._blocking))
        self.api.set_async_httpx_client(self._asyncio.http)


async def new_token(stranger: Session, name: str) -> str:
    answer = await create_player.asyncio(client=stranger.api, body=NameRequest(name=name))
    token: str = unwrap(answer).token
    return token
