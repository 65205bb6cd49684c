"""A transcript by the page, and what it adds to a draft card."""

from collections.abc import Callable, Iterable
from itertools import groupby, takewhile
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.actions.drafting import Draft
from bot.actions.excerpting import PAGE_SIZE, Reading
from bot.checks.finding import Finding
from bot.checks.passages import Piece, Role
from bot.domain.dates import spell_position
from bot.domain.text import counted, shorten
from bot.proposing.reshaping import Move
from bot.ui import parts
from bot.ui.parts import Card, Press, button, custom_id, row
from bot.ui.text import clip, dotted, label, lines, link

# What is left of a button's id.
LONGEST_SEARCH = 30
_DIGEST_LENGTH = 8
_AROUND = 140
_MOVES = {
    Move.EARLIER: "＋ Sentence before",
    Move.DROP_FIRST: "− First",
    Move.DROP_LAST: "− Last",
    Move.LATER: "＋ Sentence after",
}


def reading_card(reading: Reading) -> Card:
    entry, shown, sentences = reading.entry, reading.shown, reading.sentences
    body = []
    for _, turn in groupby(shown, lambda n: sentences[n].turn):
        numbers = list(turn)
        first = sentences[numbers[0]]
        name = entry.summary.names.get(first.label or "", first.label)
        at = None if first.at_seconds is None else spell_position(first.at_seconds)
        if heading := dotted(name and clip(name, 40), at):
            body.append(f"-# {heading}")
        for n in numbers:
            mark = "**" * (n in reading.matches)
            body.append(f"`{n + 1}` {mark}{clip(sentences[n].text, 290)}{mark}")
    found = (
        reading.search
        and f"{counted(len(reading.matches), 'sentence')} with “{clip(reading.search, 70)}”"
    )

    def turn_to(text: str, slot: int, start: int | None, possible: bool) -> ui.Button[Any]:
        place = (entry.source.id, slot, max(start or 0, 0), reading.search)
        return button(text, Press.READ, *place, disabled=not possible)

    menu: ui.Select[Any] = ui.Select(
        custom_id=custom_id(
            Press.READ_PICK, entry.source.id, entry.summary.digest[:_DIGEST_LENGTH]
        ),
        placeholder="Quote a sentence, or choose a first and a last",
        max_values=len(shown),
        options=[
            discord.SelectOption(value=str(n), label=label(f"{n + 1}. {sentences[n].text}", 100))
            for n in shown
        ],
    )
    following = reading.next_match
    return Card(
        lines(
            f"### {clip(entry.source.title, 150)}",
            "-# "
            + dotted(
                f"Sentences {shown.start + 1:,} to {shown.stop:,} of {len(sentences):,}", found
            ),
        ),
        lines(*body),
        row(menu),
        row(
            turn_to("‹ Back", 0, shown.start - PAGE_SIZE, shown.start > 0),
            turn_to("Next ›", 1, shown.stop, shown.stop < len(sentences)),
            turn_to("Next match", 2, following, True) if following is not None else None,
        ),
        colour=parts.GREY,
    )


def suggest_button(source_id: int) -> ui.Button[Any]:
    return button("Suggest statements", Press.SUGGEST, source_id, style=ButtonStyle.primary)


def around(finding: Finding | None) -> tuple[str | None, str | None]:
    """The sentences before and after a quote, in small print."""
    pieces = finding.surroundings if finding else ()
    own = next((one.speaker for one in pieces if one.role is Role.QUOTED), None)

    def outer(some: Iterable[Piece]) -> list[Piece]:
        return list(takewhile(lambda one: one.role is Role.AROUND, some))

    def told(some: list[Piece], cut: Callable[[str], str]) -> str:
        has_others = any(one.speaker != own for one in some)
        return " ".join(
            f"{one.speaker}: " * bool(has_others and one.speaker) + cut(one.text.strip())
            for one in some
        )

    def ending(text: str) -> str:
        return text if len(text) <= _AROUND else "… " + text[-_AROUND:].partition(" ")[2]

    before = told(outer(pieces)[-2:], ending)
    after = told(outer(pieces[::-1])[::-1][:2], lambda text: shorten(text, _AROUND))
    return (
        f"-# {clip(before, 3 * _AROUND)}" if before.strip() else None,
        f"-# {clip(after, 3 * _AROUND)}" if after.strip() else None,
    )


def listening(draft: Draft) -> str | None:
    recording, at = draft.aids.recording, draft.statement.at_seconds
    return recording and f"🎧 Listen {link(recording, at or 0)}"


def move_buttons(draft: Draft) -> ui.ActionRow[Any] | None:
    moves = draft.aids.moves
    return row(
        *(
            button(text, Press.DRAFT_MOVE, draft.token, move, disabled=move not in moves)
            for move, text in _MOVES.items()
            if moves
        )
    )


def people_menu(draft: Draft) -> ui.ActionRow[Any] | None:
    voice, named = draft.aids.voice, draft.statement.speaker
    options = [
        discord.SelectOption(value=name, label=name, default=name == named)
        for name in dict.fromkeys(draft.aids.people)
        if label(name, 100) == name
    ][:25]
    question = label(f"Who is {voice}?", 100) if voice else "Who said this?"
    menu_id = custom_id(Press.DRAFT_PERSON, draft.token)
    return (
        row(ui.Select(custom_id=menu_id, placeholder=question, options=options))
        if options
        else None
    )
