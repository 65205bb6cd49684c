"""The credit beside a typed quote: a name, and perhaps a date, a link or a remark after it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.statements import WEB_LINK, Statement
from bot.domain.text import mentioned_member, name_key
from bot.formats import cells

DASH = r"(?:[-–—―~]{1,3})"
# Members by id, and by the key of each name that they go by.
Members = Mapping[int | str, tuple[str, int]]

_AFTER_NAME = re.compile(r",(?! ?[JS]r\b)\s*|\s+(?=\(|(?:19|20)\d\d\b|\d{1,2}/\d)")
_OCCASION = re.compile(r"\s+(?=(?:about|when|while|after|before|during|regarding|re:?)\s)")
# "guy at the bar" is all name, so these end only a name with capitals.
_PLACE = re.compile(r"\s+(?=(?:on|at|in|to|[a-z]{2,}ing)\s)")
_TAG = re.compile(r"</?(?:cite|em|i|b|strong)>")
_LINKED = re.compile(r"\[([^\[\]]+)\]\((\S+)\)")
_EMPHASIS = re.compile(r"(?<![\w@])([*_]{1,3})(?=\S)(.+?)\1(?!\w)")
_OWN_LINE = re.compile(
    rf"(?:<(cite|footer|small)>\s*)?([*_]{{0,3}})\s*({DASH}|&mdash;)?\s*(.+?)(?:</\1>)?"
)
_NOT_NAMES = frozenset(
    (
        "lol lmao lmfao haha hahaha omg wtf bruh btw fyi ps edit note reminder update rule "
        "rules psa question todo warning nice wow yes no ok okay true same what context source "
        "also tip"
    ).split()
)
# The submitter is never taken for the speaker, not even on their own word.
_SELF = frozenset(["me", "myself", "i"])
_LONGEST = 400


def is_name(credit: str) -> bool:
    words = _AFTER_NAME.split(credit.strip(), maxsplit=1)[0].split()
    if words and words[0].startswith(("@", "<@")):
        return words[-1][-1] not in "?!"
    if not 0 < len(words) <= 4 or words[0].lower() in _NOT_NAMES or words[-1][-1] in "?!":
        return False
    return words[0][0].isalpha() and (
        len(words) == 1
        or words[-1] in ("proverb", "saying")
        or not (words[0][0].islower() or words[-1][0].islower())
    )


def on_own_line(line: str, *, set_apart: bool = False) -> str | None:
    """The credit, if the line is one. A name with no dash or emphasis has to be `set_apart`."""
    if len(line) > _LONGEST or not (match := _OWN_LINE.fullmatch(line.strip())):
        return None
    tag, emphasis, dash, rest = match.groups()
    credit = emphasis + rest
    plain = _plain(credit)
    name = _AFTER_NAME.split(plain, maxsplit=1)[0]
    if not plain or plain[0] in "\"“'‘" or ": " in name:
        return None
    if tag or (dash and (set_apart or dash != "-")):
        return credit
    is_sentence = bool(re.search(r"\w{4}\.$|[。！？]$", name))
    marked = dash or set_apart or (emphasis and plain != credit)
    return credit if marked and is_name(plain) and (dash or not is_sentence) else None


def credited(statement: Statement, credit: str, today: date, members: Members) -> Statement:
    if (linked := _LINKED.search(credit[:_LONGEST])) and WEB_LINK.fullmatch(linked[2]):
        statement = replace(statement, link=linked[2])
    name, detail = _name_and_detail(_plain(credit), members)
    if detail:
        try:
            said = cells.past_day(detail, today=today, day_first=None)
            statement = replace(statement, said=said)
        except Refusal:
            note = f"Said in {detail}." if detail.isdecimal() else detail
            statement = replace(statement, note=note)
    member = mentioned_member(name)
    if found := members.get(member or (name_key(name[1:]) if name.startswith("@") else "")):
        return replace(statement, speaker=found[0], speaker_member=found[1])
    if member:
        return replace(statement, speaker=f"member {member}", speaker_member=member)
    name = name.removeprefix("@").strip()
    if not name or name.lower() in _SELF:
        return statement
    return replace(statement, speaker=cells.speaker(name))


def _plain(credit: str) -> str:
    if len(credit) <= _LONGEST:
        credit = _EMPHASIS.sub(r"\2", _LINKED.sub(r"\1", _TAG.sub("", credit)))
    return credit.strip().strip("*_")


def _name_and_detail(credit: str, members: Members) -> tuple[str, str]:
    name = _AFTER_NAME.split(credit, maxsplit=1)[0]
    if name.startswith(("@", "<@")):
        name = _mention(name, members)
    elif occasion := _OCCASION.search(name):
        name = name[: occasion.start()]
    elif (place := _PLACE.search(name)) and _is_proper(name[: place.start()]):
        name = name[: place.start()]
    detail = credit[len(name) :].lstrip(", ").strip()
    return name, detail[1:].removesuffix(")") if detail.startswith("(") else detail


def _is_proper(name: str) -> bool:
    return is_name(name) and name[0].isupper() and name.split()[0] not in ("A", "An", "The")


def _mention(text: str, members: Members) -> str:
    """A display name may hold spaces: the longest that is known, or else its capitalised words."""
    words = list(re.finditer(r"\S+", text[:_LONGEST]))
    if text.startswith("<@"):
        return words[0][0]
    for word in reversed(words):
        if name_key(text[1 : word.end()]) in members:
            return text[: word.end()]
    tail = next((word for word in words[1:] if word[0][0].islower()), None)
    if tail and (tail is not words[-1] or members):
        return text[: tail.start()].rstrip()
    return text
