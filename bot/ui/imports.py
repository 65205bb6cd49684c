"""An import's preview and result."""

from dataclasses import replace
from datetime import date
from itertools import islice

from discord import ButtonStyle, ui

from bot.actions import import_report
from bot.actions.importing import Report
from bot.ui import parts
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.statements import entry
from bot.ui.text import clip, lines, width

DETAILS_FILE = "import-report.txt"
_DETAILS_SHOWN = 4
_CUT = b"\nThe rest does not fit in Discord. `wisdom-ledger import --dry-run` prints all of it.\n"
_ROOM_FOR_SAMPLES = 1900


def details_file(report: Report, size_limit: int) -> bytes | None:
    """The full report, when the card cannot show all of it."""
    details = list(import_report.details(report))
    if len(details) <= _DETAILS_SHOWN and len(import_report.summary(report)) <= 6:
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
            f"{form}\n**{counts}**", *(f"-# {clip(line, 200)}" for line in [*notes[:4], *details])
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
) -> Card:
    samples: list[parts.Part] = []
    room = _ROOM_FOR_SAMPLES
    for number, one in islice(zip(report.numbers, report.new, strict=True), import_report.SAMPLES):
        text = entry(replace(one.statement, number=number), today)
        if (room := room - width(text)) >= 0:
            samples += [rule(), text]
    choices = [
        button(
            f"List {len(report.new):,}, vouched for by me",
            Press.IMPORT,
            token,
            0,
            int(private_too),
            style=ButtonStyle.success,
        ),
        button("Send to review", Press.IMPORT, token, 1, int(private_too)),
    ]
    private = button(f"Include {report.private_left_out:,} private", Press.IMPORT_PRIVATE, token)
    return Card(
        "### Preview: nothing is imported yet" if report.new else "### Nothing new to import",
        *_report(report, has_file),
        *samples,
        warning,
        row(
            *(choices if report.new else []),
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
