"""The buttons that go with a statement."""

from datetime import date
from typing import Any

from discord import ButtonStyle, ui

from bot.domain.statements import VERDICTS, State, Statement
from bot.ui.parts import Press, button, row
from bot.ui.phrases import verdict_words


def speaker_button(statement: Statement) -> ui.Button[Any] | None:
    if not (statement.speaker and statement.speaker_id and statement.state is State.LISTED):
        return None
    return button(statement.speaker, Press.SPEAKER, statement.speaker_id)


def open_button(statement: Statement, text: str = "Full card") -> ui.Button[Any]:
    return button(text, Press.OPEN, statement.number)


def picture_button(statement: Statement) -> ui.Button[Any] | None:
    return (
        button("Image", Press.PICTURE, statement.number)
        if statement.state is State.LISTED
        else None
    )


def odds_button(statement: Statement, today: date) -> ui.Button[Any] | None:
    if not statement.takes_forecasts(today):
        return None
    return button("Add your odds", Press.ODDS, statement.number, style=ButtonStyle.primary)


def remind_button(statement: Statement, today: date) -> ui.Button[Any] | None:
    return (
        button("Remind me", Press.REMIND, statement.number)
        if statement.takes_forecasts(today)
        else None
    )


def vote_buttons(statement: Statement) -> list[ui.Button[Any]]:
    if not (statement.in_ledger and statement.state is State.LISTED):
        return []
    return [
        button("Agree", Press.VOTE, statement.number, 1),
        button("Disagree", Press.VOTE, statement.number, 0),
    ]


def owner_buttons(statement: Statement) -> list[ui.Button[Any]]:
    return [
        button("Correct", Press.CORRECT, statement.number),
        button("Withdraw", Press.WITHDRAW, statement.number),
    ]


def verdict_buttons(statement: Statement) -> ui.ActionRow[Any] | None:
    if statement.verdict or statement.state is not State.LISTED:
        return None
    styles = (ButtonStyle.success, ButtonStyle.danger, ButtonStyle.secondary)
    return row(
        *(
            button(
                verdict_words(verdict).partition(" ")[2],
                Press.VERDICT,
                statement.number,
                verdict,
                style=style,
            )
            for verdict, style in zip(VERDICTS.get(statement.kind, ()), styles, strict=False)
        )
    )
