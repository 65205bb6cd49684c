"""The gate for the rows of an import."""

from dataclasses import replace
from typing import Any

from bot.actions import checking, examining
from bot.actions.checking import Evidence
from bot.actions.examining import Ruling
from bot.domain.errors import Refusal
from bot.domain.forgetting import Wishes
from bot.domain.servers import Actor, Server
from bot.domain.statements import Basis, Objection, State, vouching
from bot.formats.entries import Entry
from bot.store.database import Database

_BASES = ("quotation_basis", "attribution_basis")


async def rule_on_row(
    db: Database, server: Server | None, evidence: Evidence, row: Entry, *, same_transcript: bool
) -> Ruling | None:
    """What the transcript says of an imported row, or None if the row stands as the file has it.

    Nobody sees each row, so one that needs an override waits for review instead.
    """
    one = row.statement
    if not (entry := evidence.titled(one.source)):
        fitting = evidence.resembling(one.source) if one.source and not row.complete else []
        if len(fitting) != 1:
            return None
        ruling = await examining.against_source(db, server, evidence, fitting[0], one)
        if ruling.objection is Objection.NOT_FOUND:
            return None
    elif not row.complete:
        ruling = await examining.against_source(db, server, evidence, entry, one)
    else:
        # Our own export keeps its checks, if they are of this transcript and still hold.
        claims = [name for name in _BASES if getattr(one, name) is Basis.TRANSCRIPT]
        if same_transcript and not claims:
            return None
        finding = await evidence.check(db, entry, one)
        ruling = Ruling(checking.with_finding(one, finding), finding)
        holds = all(getattr(ruling.statement, name) is Basis.TRANSCRIPT for name in claims)
        if same_transcript and holds:
            return None
    if ruling.statement.doubt not in (None, one.doubt) and ruling.reason:
        held = replace(ruling.statement, state=State.PENDING, doubt=None)
        return replace(ruling, statement=held, concerns=(ruling.reason,))
    return ruling


def refuse_row(row: Entry, wishes: Wishes) -> None:
    one = row.statement
    if wishes.objectors(one):
        raise Refusal("Its speaker has asked not to be quoted here.")
    # `forget` deleted their words, and what they submitted that was never listed.
    authors = [
        one.speaker_member,
        one.submitted_by if one.state is not State.LISTED and not one.listed_at else None,
    ]
    if any(wishes.forgot(member, one.created_at) for member in authors):
        raise Refusal("It is from a member who has since asked to be forgotten.")


def arrival(row: Entry, actor: Actor, *, review: bool) -> dict[str, Any]:
    """The fields of an imported row that depend on the admin's choice rather than on the file."""
    one = row.statement
    fields: dict[str, Any] = {"created_at": one.created_at or actor.now}
    if one.verdict and not one.resolved_at:
        fields["resolved_at"] = actor.now
    if one.state is not State.LISTED:
        return fields
    if review:
        return fields | {"state": State.PENDING, "doubt": None}
    if row.complete:
        return fields | {"listed_at": one.listed_at or actor.now}
    return fields | vouching(one, actor.member, actor.now)
