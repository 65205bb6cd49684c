"""An import's report in plain text, the same in Discord and on the command line."""

from collections.abc import Iterator

from bot.actions.importing import Report
from bot.domain.statements import Statement
from bot.domain.text import counted, one_line, shorten

SAMPLES = 3


def summary(report: Report) -> list[str]:
    ledger = sum(entry.statement.in_ledger for entry in report.new)
    wall = sum(entry.statement.on_wall for entry in report.new)
    lines = [
        f"Format: {report.format}",
        f"{len(report.new):,} new, {len(report.repeats):,} repeated, {len(report.skips):,} skipped",
    ]
    if report.new:
        lines.append(f"{ledger:,} for the Ledger, {wall:,} for the wall")
    if renumbered := report.renumbered:
        lines.append(
            f"Renumbered because the number was taken: {counted(len(renumbered), 'statement')}"
        )
    return lines + report.remarks


def details(report: Report) -> Iterator[str]:
    yield from (f"Skipped {skip.row}: {skip.reason}" for skip in report.skips)
    yield from (f"#{wanted} becomes #{given}" for wanted, given in report.renumbered)


def sample(statement: Statement) -> str:
    return f"“{shorten(one_line(statement.quote), 100)}” — {statement.speaker or 'unattributed'}"
