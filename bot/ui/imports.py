"""An import's preview and result."""

from dataclasses import replace
from datetime import date
from itertools import islice

from discord import ButtonStyle, ui

from bot.actions import import_report
from bot.actions.importing import Report
from bot.actions.undoing import Undone
from bot.domain.statements import State
from bot.domain.text import counted
from bot.ui import parts
from bot.ui.columns import Picks, menus
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.statements import entry
from bot.ui.text import clip, escape, lines, room_for

DETAILS_FILE = "import-report.txt"
_DETAILS_SHOWN, _NOTES_SHOWN = 4, 5
_CUT = b"\nThe rest does not fit in Discord. `wisdom-ledger import --dry-run` prints all of it.\n"
_ROOM_FOR_SAMPLES = 1700


def details_file(report: Report, size_limit: int) -> bytes | None:
    """The full report, when the card cannot show all of it."""
    details = list(import_report.details(report))
    if len(details) <= _DETAILS_SHOWN and len(import_report.summary(report)) <= 2 + _NOTES_SHOWN:
        return None
    repeats = (f"Repeated: {row}" for row in report.repeats)
    content = "\n".join([*import_report.summary(report), *details, *repeats, ""]).encode(
        errors="replace"
    )
    if len(content) > size_limit:
        return content[: size_limit - len(_CUT)].rpartition(b"\n")[0] + _CUT
    return content


def _report(report: Report, has_file: bool) -> list[parts.Part]:
    form, counts, *notes = import_report.summary(report)
    details = islice(import_report.details(report), _DETAILS_SHOWN)
    return [
        lines(
            f"{form}\n**{counts}**",
            *(f"-# {clip(line, 200)}" for line in [*notes[:_NOTES_SHOWN], *details]),
        ),
        ui.File(f"attachment://{DETAILS_FILE}") if has_file else None,
    ]


def preview_card(
    report: Report,
    today: date,
    token: str,
    *,
    private_too: bool,
    has_file: bool,
    warning: str | None,
    picks: Picks | None = None,
) -> Card:
    samples: list[parts.Part] = []
    room = _ROOM_FOR_SAMPLES
    for number, one in islice(zip(report.numbers, report.new, strict=True), import_report.SAMPLES):
        text = entry(replace(one.statement, number=number), today)
        if (room := room - room_for(text)) >= 0:
            samples += [rule(), text]
    listable = [one for one in report.new if one.statement.state is State.LISTED]
    vouching = not all(one.complete for one in listable)
    first = (
        f"List {len(listable):,}, vouched for by me"
        if vouching
        else f"List {len(listable):,}, as recorded"
    )
    first = first if listable else "Import it"
    press, last = (Press.IMPORT_PICKED, picks.code) if picks else (Press.IMPORT, int(private_too))
    choices = [
        button(first, press, token, 0, last, style=ButtonStyle.success),
        button("Send to review", press, token, 1, last) if listable else None,
    ]
    private = button(f"Include {report.private_left_out:,} private", Press.IMPORT_PRIVATE, token)
    return Card(
        "### Preview: nothing is imported yet"
        if report.brings_anything
        else "### Nothing new to import",
        *_report(report, has_file),
        *samples,
        warning,
        *([rule(), *menus(picks, token)] if picks else []),
        row(
            *(choices if report.brings_anything else []),
            private if report.private_left_out else None,
            button("Cancel", Press.CANCEL, token),
        ),
        colour=parts.GOLD,
    )


def result_card(report: Report, *, review: bool, has_file: bool) -> Card:
    if not report.batch:
        return Card("### Nothing new to import", *_report(report, has_file), colour=parts.GREY)
    return Card(
        "### Sent to review" if review else "### Imported",
        *_report(report, has_file),
        f"-# Take it back with `/data undo batch:{report.batch.number}`.",
        colour=parts.GREEN,
    )


def undone_card(undone: Undone) -> Card:
    counts = {"transcript": undone.transcripts, "merged spelling": undone.merges}
    removed = " and ".join(counted(total, noun) for noun, total in counts.items() if total)
    return Card(
        lines(
            f"Took back import {undone.batch.number} ({escape(undone.batch.name)}): "
            f"{counted(undone.deleted, 'statement')} deleted.",
            f"Withdrew {undone.kept:,} more that had since been worked on or forecast; "
            "`/curate restore` has them."
            if undone.kept
            else None,
            f"Removed {removed}." if removed else None,
            f"Reset {counted(undone.starter, 'starter statement')}; any that it hid stay hidden."
            if undone.starter
            else None,
            "-# Any opt-outs that it brought stay."
            if removed or undone.starter or not undone.deleted
            else None,
        ),
        colour=parts.GREEN,
    )
