"""What the checks found, and the transcripts that they use."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.actions.checking import Result
from bot.actions.examining import Lead, sole_speaker
from bot.actions.sourcing import UNLABELLED, Audit
from bot.checks.finding import Attribution, Finding, Quotation
from bot.checks.labels import names_nobody
from bot.checks.passages import Role
from bot.domain.dates import spell, spell_position
from bot.domain.statements import Objection, Statement
from bot.domain.text import counted
from bot.store.transcripts import Entry
from bot.ui import parts
from bot.ui.excerpts import suggest_button
from bot.ui.parts import Card, Press, button, row
from bot.ui.passages import passage
from bot.ui.phrases import citation, small
from bot.ui.text import clip, dotted, escape, lines, link, paginate

_DIFFERENCES = 5
_CAVEATS = 3
_FAILURES = 12


def _quotation(finding: Finding) -> str:
    if finding.caveats:
        return f"⚠️ **Quotation:** verbatim, with {counted(len(finding.caveats), 'caveat')}"
    return {
        Quotation.VERBATIM: "✅ **Quotation:** verbatim",
        Quotation.DIFFERS: "❌ **Quotation:** differs from the transcript",
        Quotation.NOT_FOUND: "❌ **Quotation:** not found",
    }[finding.quotation]


def _attribution(finding: Finding) -> str | None:
    who = clip(finding.speaker or "", 100)
    if finding.attribution is Attribution.CONFIRMED:
        return f"✅ **Attribution:** confirmed, {who}"
    if finding.attribution is Attribution.OTHER_SPEAKER:
        return f"❌ **Attribution:** other speaker, said by {who}"
    if finding.is_another_voice:
        named = clip(finding.named or "", 100)
        return f"❌ **Attribution:** said by {who}, and {named} is a different voice"
    if finding.attribution is Attribution.UNLABELLED:
        vouching = ", so a curator has to vouch for the speaker" if finding.named else ""
        return f"❔ **Attribution:** unlabelled{f' ({who})' if who else ''}{vouching}"
    return f"**Said by:** {who}" if who else None


def _difference(quoted: str, heard: str) -> str:
    if quoted and heard:
        return f"- ~~{clip(quoted, 60)}~~ → the transcript has **{clip(heard, 60)}**"
    if quoted:
        return f"- ~~{clip(quoted, 60)}~~ is not in the transcript"
    return f"- leaves out **{clip(heard, 60)}**"


def _passage(finding: Finding, room: int) -> str | None:
    """The quote's own sentences. A draft from an earlier version has only the plain passage."""
    if finding.surroundings:
        own = [piece for piece in finding.surroundings if piece.role is not Role.AROUND]
        return passage(own, room, naming=len({piece.speaker for piece in own}) > 1)
    return f"> {clip(finding.passage, room)}" if finding.passage else None


def finding_lines(finding: Finding, room: int, *, beside_quote: bool = False) -> str:
    says_no_more = beside_quote and finding.quotation is Quotation.VERBATIM and not finding.caveats
    hidden = len(finding.differences) - _DIFFERENCES
    return lines(
        _quotation(finding),
        *(_difference(one.quoted, one.heard) for one in finding.differences[:_DIFFERENCES]),
        f"- and {counted(hidden, 'more difference')}" if hidden > 0 else None,
        *(f"- {clip(str(one), 170)}" for one in finding.caveats[:_CAVEATS]),
        _attribution(finding),
        None if says_no_more else _passage(finding, room * 2 if finding.caveats else room),
    )


def lead_lines(lead: Lead, room: int) -> str:
    title, finding = f"**{clip(lead.source.title, 200)}**", lead.finding
    if not finding:
        return f"🔎 Did you mean the source {title}?"
    if finding.quotation is Quotation.NOT_FOUND:
        return f"🔎 The source may be {title}, but its transcript does not have these words."
    at = "" if finding.at_seconds is None else f" at {spell_position(finding.at_seconds)}"
    if not finding.objection:
        who = f", said by {clip(name, 100)}" if (name := sole_speaker(finding)) else ""
        return lines(f"🔎 Found in {title}{at}{who}", _passage(finding, room))
    found = "Found in" if finding.quotation is Quotation.VERBATIM else "Nearly the same is in"
    return lines(f"🔎 {found} {title}{at}", finding_lines(finding, room))


def lead_label(lead: Lead) -> str:
    finding = lead.finding
    new_speaker = finding and sole_speaker(finding) and (finding.contradicts or not finding.named)
    return "Use that source and speaker" if new_speaker else "Use that source"


def check_card(result: Result, *, one_source: bool) -> Card:
    finding, source = result.finding, result.source
    if finding.quotation is Quotation.NOT_FOUND:
        where = escape(source.title) if one_source else "this server's transcripts"
        return Card(f"{_quotation(finding)}\nNothing like it is in {where}.", colour=parts.RED)
    at = finding.at_seconds
    position = (
        link(source.link, at) if source.link else None if at is None else f"at {spell_position(at)}"
    )
    title = "Passed" if finding.passed else "Failed" if finding.contradicts else "The words match"
    title += ", but read the whole sentence" * bool(finding.caveats and not finding.contradicts)
    clean = finding.passed and not finding.caveats
    return Card(
        lines(f"### {title}", finding_lines(finding, 1200)),
        f"-# {dotted(clip(source.title, 200), position)}",
        colour=parts.GREEN if clean else parts.RED if finding.contradicts else parts.GOLD,
    )


def context_card(statement: Statement, finding: Finding) -> Card:
    return Card(
        lines(
            f"### #{statement.number} in context", passage(finding.surroundings, 3200, naming=True)
        ),
        small(citation(statement)),
        colour=parts.GREY,
    )


def _summary(entry: Entry) -> str:
    summary, source = entry.summary, entry.source
    voices = [
        f"{summary.names[one]} ({one or UNLABELLED})" if one in summary.names else one or UNLABELLED
        for one in summary.labels
    ]
    published = spell(source.published) if source.published else None
    made = "machine-transcribed" if summary.machine_made else None
    length = None if summary.seconds is None else f"{spell_position(summary.seconds)} long"
    return lines(
        f"**{escape(source.title)}**",
        f"-# {dotted(published, length, counted(summary.word_count, 'word'), made)}",
        f"-# Speakers: {clip(', '.join(voices), 400)}",
    )


def audit_card(lead: str, audit: Audit) -> Card:
    summary, source_id = audit.entry.summary, audit.entry.source.id
    unnamed = any(names_nobody(summary.names.get(one, one)) for one in summary.labels)
    failures = [(one, finding) for one, finding in audit.findings if finding.contradicts]
    doubted = any(one.doubt for one, _ in audit.findings)
    cut = sum(one.doubt is Objection.CAVEAT for one, _ in audit.findings)
    passed = sum(finding.passed for _, finding in audit.findings)
    unattributed = len(audit.findings) - passed - len(failures)
    counts = dotted(
        f"{passed:,} passed",
        f"{unattributed:,} verbatim with no speaker named" if unattributed else None,
        f"{len(failures):,} failed" if failures else None,
        f"{cut:,} with a caveat to review" if cut else None,
    )
    report = lines(
        f"**Checked {counted(len(audit.findings), 'statement')} from this source:** {counts}",
        *(f"- #{one.number}: {_failure(finding)}" for one, finding in failures[:_FAILURES]),
        f"- and {len(failures) - _FAILURES:,} more" if len(failures) > _FAILURES else None,
        "-# Nothing was withdrawn. Their cards say so until a curator decides."
        if doubted
        else None,
    )
    return Card(
        lines(lead, _summary(audit.entry)),
        "Some speech names nobody. Say who it is with `/source label`." if unnamed else None,
        report if audit.findings else None,
        row(
            button("Review", Press.REVIEW, style=ButtonStyle.primary) if doubted else None,
            suggest_button(source_id),
            button("Read it", Press.READ, source_id, 0, 0, ""),
        ),
        colour=parts.GREEN,
    )


def _failure(finding: Finding) -> str:
    if finding.quotation is Quotation.VERBATIM:
        return f"said by {clip(finding.speaker or '', 80)}"
    if finding.differences:
        return _difference(*finding.differences[0]).removeprefix("- ")
    return finding.quotation.replace("-", " ")


def sources_card(entries: Sequence[Entry], page: int) -> Card:
    if not entries:
        return Card("No transcripts yet. Add one with `/source add`.", colour=parts.GREY)
    pages = paginate(map(_summary, entries), 1500)
    page = min(page, len(pages) - 1)
    return Card(
        lines(f"### {counted(len(entries), 'transcript')}", *pages[page]),
        row(
            button("‹ Back", Press.SOURCES, page - 1) if page else None,
            button("Next ›", Press.SOURCES, page + 1) if page + 1 < len(pages) else None,
        ),
        colour=parts.GREY,
    )
