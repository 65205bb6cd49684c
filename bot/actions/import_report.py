"""An import's report in plain text, the same in Discord and on the command line."""

from collections.abc import Iterator

from bot.actions.importing import Report
from bot.domain import markup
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
    if report.held:
        lines.append(f"Sent to review, for a failed check or a caveat: {len(report.held):,}")
    if brought := _besides(report):
        lines.append(f"Also: {', '.join(brought)}")
    if renumbered := report.renumbered:
        lines.append(
            f"Renumbered because the number was taken: {counted(len(renumbered), 'statement')}"
        )
    return lines + report.remarks


def _besides(report: Report) -> list[str]:
    more = report.belongings
    counts = {
        "changed starter statement": len(report.restored),
        "transcript": len(more.transcripts),
        "merged spelling": len(more.aliases),
        "opt-out": len(more.opted_out),
        "forgotten member": len(more.forgotten),
    }
    named = [counted(total, noun) for noun, total in counts.items() if total]
    return named + ["the starter collection switched off"] * more.starter_off


def details(report: Report) -> Iterator[str]:
    yield from (f"To review, {held.row}: {held.reason}" for held in report.held)
    yield from (f"Skipped {skip.row}: {skip.reason}" for skip in report.skips)
    yield from (f"#{wanted} becomes #{given}" for wanted, given in report.renumbered)


def sample(statement: Statement) -> str:
    words = shorten(one_line(markup.masked(statement.quote)), 100)
    return f"“{words}” — {statement.speaker or 'unattributed'}"
