"""Steps that may first say what they will do, and wait for a press."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from bot.actions import drafting, visiting
from bot.domain.errors import Question
from bot.domain.servers import Rank
from bot.ui.parts import Card, Press, confirmation
from bot.ui.text import escape
from cogs.router import on
from cogs.visit import Visit

# Takes the visit, then by name `agreed` and its own arguments, of which one may be `data` in bytes.
Step = Callable[..., Awaitable[Card]]

_PURPOSE = "question"
_STEPS: dict[str, tuple[Step, Rank]] = {}


def asking(name: str, rank: Rank) -> Callable[[Step], Callable[..., Awaitable[None]]]:
    """Unanswered questions hold the name for a week, so do not change it."""

    def register(step: Step) -> Callable[..., Awaitable[None]]:
        _STEPS[name] = step, rank
        return lambda visit, **arguments: _run(visit, name, None, arguments)

    return register


@on(Press.CONFIRM, Rank.CURATOR)
async def confirm(visit: Visit, token: str) -> None:
    heading, data = await visiting.held(visit.db, visit.actor, _PURPOSE, token)
    name, agreed, arguments = json.loads(heading)
    await _run(visit, name, agreed, arguments | ({"data": data} if data else {}), token)


async def _run(
    visit: Visit, name: str, agreed: str | None, arguments: dict[str, Any], token: str = ""
) -> None:
    step, rank = _STEPS[name]
    visit.require(rank)
    try:
        card = await step(visit, agreed=agreed, **arguments)
    except Question as question:
        data = arguments.pop("data", b"")
        heading = json.dumps([name, str(question), arguments])
        asked = await visiting.hold(visit.db, visit.actor, _PURPOSE, heading, data)
        card = confirmation(escape(str(question)), question.yes, Press.CONFIRM, asked, token=asked)
    if token:
        await drafting.discard(visit.db, visit.actor, token)
    await visit.update(card)
    visit.wake_courier()
