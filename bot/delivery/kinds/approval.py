"""Word to a member, by direct message, that their submission is listed."""

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import PostKind
from bot.domain.statements import State, Statement
from bot.store import statements
from bot.ui.notices import approval_card


async def _approved(desk: Desk) -> Statement | None:
    found = await statements.by_numbers(desk.conn, desk.server, [desk.post.details["number"]])
    return next((one for one in found if one.state is State.LISTED and one.submitted_by), None)


async def _submitter(desk: Desk) -> int | None:
    return approved.submitted_by if (approved := await _approved(desk)) else None


async def _write(desk: Desk) -> Letter | None:
    return Letter(approval_card(one, desk.server_name)) if (one := await _approved(desk)) else None


KIND = Kind(name=PostKind.APPROVAL, feed=None, fallback=(), write=_write, recipient=_submitter)
