"""Why Discord turned the program away, in words for its host."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.domain.errors import Refusal
from bot.settings import BadSetting

_REFUSED = (
    "Discord refused DISCORD_TOKEN; reset the token under Bot in the developer portal and use "
    "the new one."
)
_NO_INTENT = (
    "Discord refused the Message Content intent; turn it on in the developer portal, or unset "
    "MESSAGE_CONTENT_INTENT."
)
_GATEWAY_REFUSALS = {
    4004: _REFUSED,
    4010: "Discord refused these shards; check SHARD_COUNT and SHARD_IDS.",
    4011: "Discord needs more shards for this many servers; raise or unset SHARD_COUNT.",
}
_REPORT = "Upgrade Wisdom Ledger, and report this line if that does not help."


@contextmanager
def explained(request: str = "a request", forbidden: str = _REPORT) -> Iterator[None]:
    """Turn a failed call to Discord into a `Refusal`. `forbidden` is the cure for a 403."""
    try:
        yield
    except discord.LoginFailure:
        raise BadSetting(_REFUSED) from None
    except discord.PrivilegedIntentsRequired:
        raise BadSetting(_NO_INTENT) from None
    except discord.ConnectionClosed as closed:
        if refusal := _GATEWAY_REFUSALS.get(closed.code):
            raise BadSetting(refusal) from None
        raise Refusal(
            f"Discord closed the connection with code {closed.code}; try again later."
        ) from None
    except discord.RateLimited as limit:
        raise Refusal(
            f"Discord is rate limiting {request}; try again in {limit.retry_after:.0f} seconds."
        ) from None
    except discord.HTTPException as error:
        if error.status >= 500 or error.status == 429:
            raise Refusal(
                f"Discord could not take {request} (HTTP {error.status}); try again later."
            ) from None
        # The text names each field at fault.
        detail = " ".join(error.text.split())[:600]
        raise Refusal(
            f"Discord refused {request} (HTTP {error.status}, code {error.code}: {detail}). "
            + (forbidden if error.status == 403 else _REPORT)
        ) from None
    except (discord.GatewayNotFound, aiohttp.ClientError, OSError):
        raise Refusal("Discord could not be reached; check the network and try again.") from None
