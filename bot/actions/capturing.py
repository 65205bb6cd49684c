"""What a saved message offers besides its words: what it answers, and whom it quotes."""

from dataclasses import replace

from bot.actions import guards
from bot.actions.drafting import Draft, Mode, amend, keep, latest, ruled
from bot.domain import markup
from bot.domain.servers import Actor
from bot.domain.statements import (
    LIMITS,
    NO_PROMPT,
    Statement,
)
from bot.domain.text import shorten
from bot.store.database import Database


async def captured_lately(db: Database, actor: Actor, message_id: int | None) -> Statement | None:
    """A message that this member has just opened with Save quote."""
    opened = (one.original for one in await latest(db, actor, 5) if one.mode is Mode.CAPTURE)
    return next((one for one in opened if (one.link or "").endswith(f"/{message_id}")), None)


async def toggle_prompt(db: Database, actor: Actor, draft: Draft) -> Draft:
    if draft.statement.prompt or not (asked := draft.offers.prompt):
        return await amend(db, actor, draft, **NO_PROMPT)
    words = shorten(
        markup.masked(asked.quote) if len(asked.quote) > LIMITS["prompt"] else asked.quote,
        LIMITS["prompt"],
    )
    return await amend(
        db, actor, draft, prompt=words, prompt_by=asked.speaker, prompt_member=asked.speaker_member
    )


async def toggle_credit(db: Database, actor: Actor, draft: Draft) -> Draft:
    """A message shows only that its author typed the words, so a relayed quote has no checks."""
    wanted = draft.original if draft.is_relayed else draft.offers.relayed or draft.original
    names = ("quote", "speaker", "speaker_member", "said", "quotation_basis", "attribution_basis")
    new = replace(draft.statement, **{name: getattr(wanted, name) for name in names})
    async with db.read() as conn:
        await guards.refuse_opted_out(conn, actor, new)
    return await keep(db, actor, await ruled(db, actor, draft, new))
