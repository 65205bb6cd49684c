"""A round of /guess, and a member's private answer."""

from discord import ButtonStyle

from bot.actions.guessing import Answer, Round
from bot.queries import wording
from bot.ui import parts, rich
from bot.ui.buttons import open_button
from bot.ui.parts import Card, Press, button, row
from bot.ui.phrases import small, speaker
from bot.ui.text import lines


def round_card(one: Round) -> Card:
    """Nothing but the words: a number, a source or a headline could give it away."""
    return Card(
        lines("### Who said it?", f"> {rich.line(wording.marked_up(one.statement), 2500)}"),
        row(*(button(name, Press.GUESS, one.id, slot) for slot, name in enumerate(one.names))),
        small("One guess each. Only you see your answer."),
        colour=parts.GOLD,
    )


def answer_card(answer: Answer) -> Card:
    verdict = "✅ Right" if answer.is_right else "❌ Wrong"
    opening = verdict if answer.counted else f"You have had your guess, and it stands. {verdict}"
    right, wrong = answer.score
    return Card(
        lines(
            f"{opening}: it was **{speaker(answer.statement)}**.",
            small(
                f"Your score: {right:,} of {right + wrong:,}", wording.provenance(answer.statement)
            ),
        ),
        row(
            button("Another round", Press.NEXT_GUESS, style=ButtonStyle.primary),
            open_button(answer.statement),
        ),
        colour=parts.GREEN if answer.is_right else parts.RED,
    )
