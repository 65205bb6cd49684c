"""A Kindle's `My Clippings.txt`: a book, a line about the clipping, its text, then a rule."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from bot.domain.errors import Refusal
from bot.domain.statements import LIMITS, State, Statement
from bot.domain.text import shorten
from bot.formats import cells
from bot.formats.entries import Entry, Item, Skip
from bot.formats.upload import Upload, check_rows

NAME = "Kindle clippings"
ORDER = 35

_RULE = re.compile(r"^[ \t]*={10}[ \t]*$", re.MULTILINE)
_CLIPPING = re.compile(r"([^\n]+)\n\s*- ?([^\n]*\d[^\n]*)(?:\n(.*))?", re.DOTALL)
_OPENING = re.compile(r"^[ \t]*- ?[^\n|]{1,200}\|[^\n]{0,200}\d{4}", re.MULTILINE)
_KINDS = {
    "bookmark": "bookmark|lesezeichen|signet|marcador|segnalibro|bladwijzer|закладка|书签|書籤|"
    "ブックマーク|북마크",
    "highlight": "highlight|markierung|surlignement|subrayado|evidenziazione|destaque|markering|"
    "выделен|标注|標註|ハイライト|하이라이트",
    "note": r"\bnot[ae]\b|notiz|notitie|заметка|笔记|筆記|メモ|메모",
}
_BOOK = re.compile(r"(.+?) ?\(((?:[^()]|\([^()]*\))*)\)")
_NOT_AN_AUTHOR = re.compile(r"\d|\b(edition|series|classics|unknown|unbekannt)\b", re.IGNORECASE)
_SUFFIX = re.compile(r"(jr|sr|i{2,3}|ph\.?d|m\.?d|inc)\.?", re.IGNORECASE)
_LIMIT_NOTICE = re.compile(r"<[^<>]{20,}>$")
_NEIGHBOURS = 10


@dataclass(frozen=True, slots=True)
class _Clipping:
    book: str
    about: str
    text: str

    @property
    def kind(self) -> str | None:
        about = self.about.lower()
        named = next((kind for kind, words in _KINDS.items() if re.search(words, about)), None)
        # In any language, only a highlight spans a range of locations.
        is_range = re.search(r"\d-\d", about.rpartition("|")[0])
        return named or ("highlight" if is_range else None)

    @property
    def locations(self) -> range:
        numbers = re.findall(r"(\d{1,9})(?:-(\d{1,9}))?", self.about.rpartition("|")[0])
        first, last = numbers[-1] if numbers else ("0", "")
        last = first[: max(0, len(first) - len(last))] + last  # Old Kindles write 1205-06.
        return range(int(first), int(last) + 1)

    def is_part_of(self, other: "_Clipping") -> bool:
        """A Kindle keeps the first try when a highlight is stretched."""
        if self.book != other.book or self.text == other.text or self.text not in other.text:
            return False
        return other.kind == "highlight" and self.locations.start in other.locations


def recognises(upload: Upload) -> bool:
    opening = upload.text[:50_000]
    parts = _RULE.split(opening)
    clippings = sum(bool(_OPENING.search(part)) for part in parts)
    return len(parts) > 1 and clippings * 2 >= len(parts) - 1 and upload.json is None


def read(upload: Upload, today: date) -> Iterator[Item]:
    parts = [part.strip() for part in _RULE.split(upload.text.replace("\ufeff", ""))]
    check_rows(len(parts) - 1)
    clippings = [_clipping(part) for part in parts if part]
    for at, one in enumerate(clippings):
        row = f"entry {at + 1}"
        if not one:
            yield Skip(row, "It lacks a clipping's book or location.")
        elif reason := _objection(one, clippings[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]):
            yield Skip(row, reason)
        elif at == len(clippings) - 1 and parts[-1]:
            yield Skip(row, "The file ends in the middle of it.")
        else:
            yield Entry(row, _statement(one, today))


def _clipping(part: str) -> _Clipping | None:
    if not (match := _CLIPPING.fullmatch(part)):
        # Lines above the first clipping, such as a title, are no part of it.
        about = _OPENING.search(part)
        start = part.rfind("\n", 0, len(part[: about.start()].rstrip())) + 1 if about else 0
        match = _CLIPPING.fullmatch(part[start:])
    return match and _Clipping(match[1].strip(), match[2][:300], (match[3] or "").strip())


def _objection(one: _Clipping, near: Sequence[_Clipping | None]) -> str | None:
    if one.kind == "note":
        return "It is the reader's own note, not the author's words."
    if one.kind == "bookmark" or not one.text:
        return "It is a bookmark." if one.kind == "bookmark" else "It has no text."
    if not one.kind:
        return "I can't tell whether it is a highlight or the reader's own note."
    if _LIMIT_NOTICE.search(one.text):
        return "The Kindle cut it short at the book's clipping limit."
    if any(other and one.is_part_of(other) for other in near):
        return "It is part of a longer highlight."
    return None


def _statement(one: _Clipping, today: date) -> Statement:
    book = _BOOK.fullmatch(one.book[:1000])
    title, authors = (book[1], book[2]) if book else (one.book, "")
    return Statement(
        quote=one.text,
        speaker=None if _NOT_AN_AUTHOR.search(authors) else _authors(authors),
        source=shorten(title, LIMITS["source"]),
        created_at=_added(one.about, today),
        state=State.LISTED,
    )


def _authors(listed: str) -> str | None:
    names = [_in_spoken_order(name.strip()) for name in listed.split(";") if name.strip()]
    if len(names) < 2:
        return cells.speaker(names[0]) if names else None
    everyone = f"{', '.join(names[:-1])} and {names[-1]}"
    return everyone if len(everyone) <= LIMITS["speaker"] else f"{names[0]} and others"


def _in_spoken_order(name: str) -> str:
    family, _, given = name.partition(", ")
    two_people = " " in family and " " in given and not given.endswith(".")
    if not given or "," in given or two_people or _SUFFIX.fullmatch(given):
        return name
    return f"{given} {family}"


def _added(about: str, today: date) -> datetime | None:
    """When it was highlighted, which says nothing of when it was written."""
    if match := re.search(r"\| Added on (.+?\d{4})", about):
        with suppress(Refusal):
            return cells.moment(match[1], today=today, day_first=None)
    return None
