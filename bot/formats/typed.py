"""A quote as someone typed it in a chat: the words, and a name somewhere near them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.statements import LIMITS, State, Statement
from bot.domain.text import mentioned_member, name_key
from bot.formats import cells

_OPEN, _CLOSE = "\"“”„«'‘", "\"”“»'’"
_DASH = r"(?:[-–—―~]{1,3})"
_QUOTED = re.compile(
    rf"([{_OPEN}])(.+)([{_CLOSE}])[.,]?(?:\s*({_DASH})\s*(.+)|\s+(.+))?", re.DOTALL
)
_BEFORE_DASH = re.compile(rf"[{_OPEN}](.+)[{_CLOSE}][.,]?\s*{_DASH}\s*([^\n]+)", re.DOTALL)
_NAME_FIRST = re.compile(
    r"(?:\*\*([^*:\n]{1,80})(?::\*\*|\*\*:)\s*|([^:\n\"“”]{1,80}):\s+)(.+)", re.DOTALL
)
_NAME_LAST = re.compile(rf"(.*\S)(?:\s*\n\s*{_DASH}\s*|\s{_DASH}\s?)([^\n]{{1,80}})", re.DOTALL)
_BLOCK = re.compile(rf"((?:>+ ?[^\n]*\n?)+)\s*{_DASH}?\s*([^\n]*)")
_AFTER_NAME = re.compile(r",\s*|\s+(?=\(|(?:19|20)\d\d\b|\d{1,2}/\d)")
_CREDIT_WORDS = re.compile(r"^(?:by|said) |^\((.*)\)$")
_DASH_AFTER_NAME = re.compile(rf"([^\n]{{1,80}}?) {_DASH} ?([{_OPEN}].+[{_CLOSE}])", re.DOTALL)
_BULLET = re.compile(r"(?:[-*•]|\d{1,5}[.)])\s+")
_NOT_NAMES = frozenset(
    (
        "lol lmao lmfao haha hahaha omg wtf bruh btw fyi ps edit note reminder update rule "
        "rules psa question todo warning nice wow yes no ok okay true same what context source "
        "also tip"
    ).split()
)
# The submitter is never taken for the speaker, not even on their own word.
_SELF = frozenset(["me", "myself", "i"])

# Members by id, and by the key of each name that they go by.
Members = Mapping[int | str, tuple[str, int]]


def parse(text: str, today: date, members: Members) -> Statement | None:
    """None if nothing marks the text as a quote."""
    text = text.strip()
    if len(text) > LIMITS["quote"] + 500:
        return Statement(quote=text)  # Refused later, with its length.
    lines = [line for line in text.split("\n") if line.strip()]
    if (
        sum(
            bool((split := _split(line.strip())) and split[1] and split[0][0] != ">")
            for line in lines
        )
        > 1
    ):
        # A dialogue has no one speaker.
        return Statement(quote=_named(text, members), state=State.LISTED)
    if not (split := _split(text[bullet.end() :] if (bullet := _BULLET.match(text)) else text)):
        return None
    statement = Statement(quote=_named(split[0], members), state=State.LISTED)
    return _credited(statement, split[1], today, members) if split[1] else statement


def unquoted(text: str) -> str:
    """Without the marks around it, if they enclose the whole."""
    inner = text[1:-1]
    wrapped = len(text) > 2 and text[0] in _OPEN and text[-1] in _CLOSE
    two_quotes = re.match(r'[^"“”]*\S["”](?!\w)', inner) is not None
    return inner.strip() if wrapped and not two_quotes else text


def _split(text: str) -> tuple[str, str | None] | None:
    """The words and the credit."""
    if emphasised := re.fullmatch(rf"([*_]{{1,3}})([{_OPEN}].+[{_CLOSE}])\1(.*)", text, re.DOTALL):
        text = emphasised[2] + emphasised[3]
    if match := _BLOCK.fullmatch(text):
        words = re.sub(r"^>+ ?", "", match[1], flags=re.MULTILINE).strip()
        credited = match[2] and (_is_name(match[2]) or re.search(rf"\n\s*{_DASH}[^\n]*$", text))
        return (
            (unquoted(words), match[2])
            if credited
            else _split(words) or (words, None)
            if words
            else None
        )
    if match := _BEFORE_DASH.fullmatch(text):
        return match[1].strip() or text, match[2]
    if (match := _QUOTED.fullmatch(text)) and not match[6]:
        return unquoted(text.rstrip(".,")), None
    if match and _is_name(credit := _CREDIT_WORDS.sub(r"\1", match[6])):
        return match[2].strip().removesuffix(",") or text, credit
    if (match := _DASH_AFTER_NAME.fullmatch(text)) and _is_name(match[1]):
        return unquoted(match[2]), match[1]
    if (match := _NAME_FIRST.fullmatch(text)) and _is_name(match[1] or match[2]):
        return unquoted(match[3].strip()), match[1] or match[2]
    if (match := _NAME_LAST.fullmatch(text)) and _is_name(match[2]) and not match[2][0].islower():
        return match[1], match[2]
    return None


def _is_name(credit: str) -> bool:
    words = _AFTER_NAME.split(credit.strip(), maxsplit=1)[0].split()
    if not 0 < len(words) <= 4 or words[0].lower() in _NOT_NAMES or words[-1][-1] in "?!":
        return False
    if words[0].startswith(("@", "<@")):
        return True
    return words[0][0].isalpha() and (
        len(words) == 1 or not (words[0][0].islower() or words[-1][0].islower())
    )


def _named(text: str, members: Members) -> str:
    """Mentions as the names that readers saw."""

    def name(mention: re.Match[str]) -> str:
        return f"@{found[0]}" if (found := members.get(int(mention[1]))) else mention[0]

    return re.sub(r"<@!?([0-9]{1,19})>", name, text)


def _credited(statement: Statement, credit: str, today: date, members: Members) -> Statement:
    name, *rest = _AFTER_NAME.split(credit.strip().strip("*_"), maxsplit=1)
    if rest and (detail := rest[0].strip().removeprefix("(").removesuffix(")")):
        try:
            statement = replace(statement, said=cells.day(detail, today=today, day_first=None))
        except Refusal:
            statement = replace(
                statement, note=f"Said in {detail}." if detail.isdecimal() else detail
            )
    member = mentioned_member(name)
    if found := members.get(member or (name_key(name[1:]) if name.startswith("@") else "")):
        return replace(statement, speaker=found[0], speaker_member=found[1])
    if member:
        return replace(statement, speaker=f"member {member}", speaker_member=member)
    name = name.removeprefix("@").strip()
    return (
        statement
        if not name or name.lower() in _SELF
        else replace(statement, speaker=cells.speaker(name))
    )
