"""Changing a statement, so that nothing known of the old one is claimed for the new."""

from dataclasses import replace
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.statements import EDITABLE, Basis, Kind, Statement
from bot.domain.text import name_key


def revised(old: Statement, **edits: Any) -> Statement:
    """The statement with these edits, and with whatever they make stale reset."""
    new = replace(old, **edits)
    reworded = new.quote != old.quote
    reassigned = new.speaker_member != old.speaker_member or not (
        new.speaker_member or same_name(new.speaker, old.speaker)
    )
    moved = not same_name(new.source, old.source)
    if reworded or reassigned or moved:
        new = replace(without_transcript(new), override=None)
    if reworded:
        new = replace(new, quotation_basis=None, shown_whole=not new.submitted_by)
    if reassigned:
        new = replace(new, attribution_basis=None, speaker_id=None)
    if moved:
        new = replace(
            new,
            source_id=None,
            source_link=None,
            source_date=None,
            at_seconds=None,
            machine_transcribed=False,
        )
    if Basis.CURATOR not in (new.quotation_basis, new.attribution_basis):
        new = replace(new, vouched_by=None)
    if new.kind is not old.kind and new.kind is not Kind.PREDICTION:
        new = replace(new, due=None)
    if (new.certainty, new.debate) != (old.certainty, old.debate):
        new = replace(new, model_labelled=False)
    if old.was_a_message and not new.was_a_message:
        new = replace(new, from_message=True)
    if old.machine_filled:
        kept = (one for one in old.machine_filled.split() if getattr(new, one) == getattr(old, one))
        new = replace(new, machine_filled=" ".join(kept) or None)
    if new.verdict and (new.kind, new.due) != (old.kind, old.due):
        raise Refusal(
            f"#{new.number} has a verdict. To change its kind or date, use /curate reopen first."
        )
    stays = old.in_ledger and not old.has_ledger_fields
    return replace(new, in_ledger=new.has_ledger_fields or stays)


def without_transcript(statement: Statement) -> Statement:
    """Without all that rests on a transcript."""
    quotation, attribution = statement.quotation_basis, statement.attribution_basis
    return replace(
        statement,
        quotation_basis=None if quotation is Basis.TRANSCRIPT else quotation,
        attribution_basis=None if attribution is Basis.TRANSCRIPT else attribution,
        at_seconds=None if quotation is Basis.TRANSCRIPT else statement.at_seconds,
        doubt=None,
    )


def edits_between(old: Statement, new: Statement) -> dict[str, Any]:
    edits = {
        name: value for name in EDITABLE if (value := getattr(new, name)) != getattr(old, name)
    }
    if edits.keys() & {"speaker", "speaker_member"}:
        edits |= {"speaker": new.speaker, "speaker_member": new.speaker_member}
    return edits


def same_name(one: str | None, other: str | None) -> bool:
    return name_key(one or "") == name_key(other or "")
