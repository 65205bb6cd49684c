"""What is said of statements and findings, as plain text that any card or page can escape."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from bot.checks.finding import Finding
from bot.domain import markup
from bot.domain.dates import spell, spell_short
from bot.domain.reactions import Tally
from bot.domain.statements import FIELDS, Basis, Kind, Objection, Statement, Status, Verdict
from bot.domain.text import counted, shorten

VERDICTS = {
    Verdict.HELD_UP: "Held up",
    Verdict.DID_NOT_HOLD: "Didn't hold",
    Verdict.SUPPORTED: "Supported",
    Verdict.CONTRADICTED: "Contradicted",
    Verdict.VOID: "Void",
}
BASES = {
    None: "not checked",
    Basis.MESSAGE: "taken from a Discord message",
    Basis.SPEAKER: "said to the bot by the speaker",
    Basis.TRANSCRIPT: "matched against a transcript",
    Basis.CURATOR: "vouched for by a curator",
    Basis.STARTER: "carried over from the starter collection",
}
DOUBTS = {
    Objection.DIFFERS: "Failed a check: the transcript has other words",
    Objection.NOT_FOUND: "Failed a check: these words are not in the transcript",
    Objection.OTHER_SPEAKER: "Failed a check: the transcript has another speaker",
    Objection.CAVEAT: "Leaves out part of what was said, which no curator has looked at",
}


def words(statement: Statement) -> str:
    return statement.shown_words


def marked_up(statement: Statement) -> str:
    """Its words as markup. In speech, an asterisk is only an asterisk."""
    is_speech = statement.proposed or statement.quotation_basis in (Basis.TRANSCRIPT, Basis.STARTER)
    return (
        markup.literal(words(statement))
        if is_speech and markup.SPOILER not in statement.quote
        else words(statement)
    )


def gist(statement: Statement) -> str:
    """Its headline or its words, as markup."""
    return statement.headline or marked_up(statement)


def provenance(statement: Statement) -> str | None:
    return "added by a member, not checked" if statement.unreviewed else None


def status(statement: Statement, today: date) -> str:
    now = statement.status(today)
    if statement.due and now in (Status.OPEN, Status.DUE):
        return f"{'open until' if now is Status.OPEN else 'due since'} {spell_short(statement.due)}"
    return VERDICTS[statement.verdict] if statement.verdict else now.replace("-", " ")


def place(statement: Statement) -> str:
    if statement.in_ledger:
        return "in the Ledger and on the Wisdom Wall" if statement.on_wall else "in the Ledger"
    return "on the Wisdom Wall"


def objection(finding: Finding, title: str) -> str:
    where = f"“{shorten(title, 80)}”"
    if finding.objection is Objection.NOT_FOUND:
        return f"These words are not in the transcript of {where}."
    if finding.objection is Objection.OTHER_SPEAKER:
        return f"In {where} it is said by {finding.speaker}, not by {finding.named}."
    if finding.objection is Objection.CAVEAT:
        return f"It matches {where}, but {'; '.join(map(str, finding.caveats[:5]))}."
    changes = "; ".join(_difference(*one) for one in finding.differences[:5])
    return f"It differs from the transcript of {where}" + (f": {changes}." if changes else ".")


def _difference(quoted: str, heard: str) -> str:
    quoted, heard = shorten(quoted, 60), shorten(heard, 60)
    if quoted and heard:
        return f"“{quoted}” for “{heard}”"
    return f"“{quoted}” is added" if quoted else f"“{heard}” is left out"


def stakes(old: Statement, new: Statement, changed: Sequence[str], forecasters: int) -> str:
    what = " and ".join((FIELDS[name].about.title or name).lower() for name in changed)
    if not forecasters:
        return f"#{old.number} has a verdict, which will stand for the new {what}."
    opening = f"{counted(forecasters, 'member has', 'members have')} forecast #{old.number}."
    if new.kind is not Kind.PREDICTION:
        lost = f", and its due date of {spell(old.due)} is removed" if old.due else ""
        return f"{opening} It stops being a prediction, so their forecasts earn nothing{lost}."
    if changed == ["due"]:
        return f"{opening} Their points will be counted to the new due date."
    return (
        f"{opening} Their forecasts will be scored against the new {what}. If that changes the "
        "claim, withdraw this one and add another."
    )


def machine_filled(statement: Statement) -> str | None:
    """Which fields a machine filled in, and no curator has changed."""
    if not (filled := (statement.machine_filled or "").split()):
        return None
    # A date comes from the rules, even when a model gave the rest.
    labelled = [name for name in filled if statement.model_labelled and name != "due"]
    groups = {
        "Model-labelled": labelled,
        "Machine-filled": [name for name in filled if name not in labelled],
    }
    return " · ".join(
        f"{maker}: {', '.join((FIELDS[name].about.title or name).lower() for name in names)}"
        for maker, names in groups.items()
        if names
    )


def reasons_unresolved(statuses: Counter[Status], kindless: int) -> list[tuple[int, str]]:
    """How many statements are in each position, with the words for it."""
    resolved = {one: statuses[Status(one)] for one in Verdict if statuses[Status(one)]}
    outcomes = ", ".join(f"{total:,} {one.replace('-', ' ')}" for one, total in resolved.items())
    awaiting = statuses[Status.DUE] + statuses[Status.UNASSESSED] - kindless
    return [
        (statuses[Status.NOT_CHECKABLE], "never can be: opinions and what-ifs"),
        (statuses[Status.OPEN], "waiting for their date"),
        (awaiting, "awaiting a curator's verdict"),
        *([(kindless, "with no kind yet, which a verdict needs")] if kindless else []),
        *([(sum(resolved.values()), f"resolved: {outcomes}")] if resolved else []),
    ]


def resolved_count(statuses: Counter[Status]) -> int:
    return sum(statuses[Status(verdict)] for verdict in Verdict)


def votes(tally: Tally) -> str | None:
    return f"{tally.yes:,} agree, {tally.no:,} disagree" if tally else None
