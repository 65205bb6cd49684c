"""A statement's history: who changed it, when, and what stood before."""

from collections.abc import Iterator, Sequence

from bot.domain.statements import Change
from bot.ui import parts
from bot.ui.parts import Card, Press, button, row
from bot.ui.text import escape, member, moment, paginate, quoted

_NAMES = {
    "quote": "Words",
    "speaker": "Speaker",
    "headline": "Headline",
    "kind": "Kind",
    "certainty": "Certainty",
    "debate": "Debate potential",
    "due": "Due date",
    "source": "Source",
    "link": "Link",
    "said": "Date said",
    "at_seconds": "Position in seconds",
    "note": "Note",
    "on_wall": "On the wall",
    "in_ledger": "In the ledger",
    "state": "State",
    "quotation_basis": "Quotation check",
    "attribution_basis": "Attribution check",
    "verdict": "Verdict",
    "evidence": "Evidence",
}


def history_card(number: int, changes: Sequence[Change], page: int) -> Card:
    pages = paginate(block for change in reversed(changes) for block in _blocks(change))
    page = min(page, len(pages) - 1)
    return Card(
        f"### History of #{number}",
        "\n".join(pages[page]) or "Nothing has changed since it was added.",
        row(
            button("Newer", Press.HISTORY, number, page - 1) if page else None,
            button("Older", Press.HISTORY, number, page + 1) if page + 1 < len(pages) else None,
        ),
        colour=parts.GREY,
    )


def _blocks(change: Change) -> Iterator[str]:
    verb = escape(change.action).replace("edited in review", "edited, in review,")
    yield f"{moment(change.at)} · {member(change.by)} **{verb}** it"
    for name, title in _NAMES.items():
        if name not in change.before:
            continue
        value = change.before[name]
        if name == "quote":
            yield f"-# {title} before:"
            yield from quoted(str(value))
        elif value is not None or change.action.startswith("edited"):
            shown = (
                {None: "none", True: "yes", False: "no"}[value]
                if value is None or isinstance(value, bool)
                else value
            )
            yield f"-# {title} before: {escape(' '.join(str(shown).split()))}"
