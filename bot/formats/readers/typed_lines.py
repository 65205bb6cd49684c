"""Typed quotes, in plain text or Markdown. Any other text ends here too, and is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from bot.domain.statements import State, Statement
from bot.formats import credits, grouping, looks, typed
from bot.formats.columns import meanings
from bot.formats.entries import Entry, Item, Skip
from bot.formats.layout import Passage, lines_of
from bot.formats.upload import Upload, check_rows

NAME = "Typed quotes"
ORDER = 100

_SOMETHING_ELSE = {
    "HTML or XML": re.compile(r"\s*<[!?a-zA-Z]"),
    "a PDF": re.compile(r"\s*%PDF"),
    "an RTF document": re.compile(r"\s*\{\\rtf"),
    "source code": re.compile(r'(#.*\n|\n)*+("""|from [\w.]+ import |import [\w.]+\n)|#!/'),
    looks.TRANSCRIPT: re.compile(r"\s*WEBVTT"),
}
# Before a colon these name a field, and never a speaker.
_FIELD_NAMES = frozenset(
    "title description summary version type label message from to subject tags category error "
    "usage example host path value key status language license".split()
)
_MARKS = "\"“”„«'‘>"
_JUDGED = 2000


@dataclass(frozen=True, slots=True)
class _Candidate:
    passage: Passage
    text: str
    # None if nothing marks it as a quote.
    statement: Statement | None

    @property
    def is_turn(self) -> bool:
        """`Name: words`, which is also how transcripts and settings are written."""
        one = self.statement
        return bool(one and one.speaker and self.text.endswith(one.quote))


def recognises(upload: Upload) -> bool:
    return True


def read(upload: Upload, today: date) -> Iterator[Item]:
    for kind, shape in _SOMETHING_ELSE.items():
        if shape.match(upload.text):
            raise looks.refusal(kind)
    check_rows(upload.text.count("\n") // 3)
    lines = lines_of(upload.text)
    opening = [line.text for line in lines[:_JUDGED]]
    unmarked = [one for one in opening if one[0] not in _MARKS]
    if len(unmarked) * 2 > len(opening) and (found := looks.commonest_kind(unmarked, 0.5)):
        raise looks.refusal(*found)
    timed = [one for one in unmarked if looks.machine_kind(one) == looks.TRANSCRIPT]
    if len(timed) > max(1, len(opening) / 4):
        raise looks.refusal(looks.TRANSCRIPT, timed[0])
    passages = grouping.passages(lines)
    check_rows(len(passages))
    candidates = [_candidate(passage, today) for passage in passages]
    bare_lines_count = _is_bare_list(candidates, opening)
    for above, one in zip([None, *candidates], candidates, strict=False):
        row = f"line {one.passage.lines[0].number}"
        if one.passage.is_title:
            if re.search(r"\w", one.text):
                is_first = one is candidates[0]
                yield Skip(row, "It is the list's title." if is_first else "It is a heading.")
        elif one.passage.unclosed:
            last = one.passage.lines[-1].number
            yield Skip(row, f"Its quote mark is not closed by line {last}. Add the closing mark.")
        elif above and not bare_lines_count and _may_continue(above, one):
            yield Skip(row, "It may begin on the line above. Put quote marks around its words.")
        elif one.statement and not (bare_lines_count and _has_a_plain_colon(one)):
            yield Entry(row, one.statement)
        elif bare_lines_count and re.search(r"\w", one.text) and not looks.machine_kind(one.text):
            yield Entry(row, Statement(quote=one.text, state=State.LISTED))
        else:
            yield Skip(
                row,
                "It has no quote marks and no speaker. If it is a quote, put it in quote marks.",
            )


def _candidate(passage: Passage, today: date) -> _Candidate:
    text = typed.without_bullet(passage.text)
    if passage.is_title or passage.unclosed:
        return _Candidate(passage, text, None)
    if not passage.credit:
        return _Candidate(passage, text, typed.parse(passage.text, today, {}))
    words = Statement(quote=typed.unmarked(text), state=State.LISTED)
    statement = credits.credited(words, passage.credit, today, {})
    return _Candidate(passage, f"{text}\n{passage.credit}", statement)


def _may_continue(above: _Candidate, one: _Candidate) -> bool:
    """A sentence with no credit, directly above words that only a credit marks."""
    if above.statement or above.passage.is_title or one.passage.lines[0].after_gap:
        return False
    starts_bare = one.statement and one.passage.text.startswith(one.statement.quote)
    return bool(starts_bare) and above.text[-1] in ".!?"


def _has_a_plain_colon(one: _Candidate) -> bool:
    """Among bare sayings, "Remember: be kind" has no speaker."""
    return one.is_turn and re.match(r"[A-Z][a-z]+: [a-z]", one.text) is not None


def _is_bare_list(candidates: Sequence[_Candidate], opening: Sequence[str]) -> bool:
    """Whether a line with no marks is a quote too. Refuses text that is no list of quotes."""
    entries = [one for one in candidates if not one.passage.is_title]
    judged = entries[:: len(entries) // _JUDGED + 1]
    turns = [
        (one.statement.speaker or "", one.statement.quote)
        for one in entries[:_JUDGED]
        if one.statement and one.is_turn
    ]
    if len(turns) * 3 > len(entries[:_JUDGED]) and looks.is_conversation(turns):
        raise looks.refusal(looks.TRANSCRIPT, ": ".join(turns[0]))
    # Under a line of its own, a name or a date heads the quotes that follow.
    weighed = [one for one in judged if one.statement or not _is_label(one.text)]
    marked = looks.share(map(_is_quote, weighed)) >= 0.5 and sum(
        map(_is_quote, judged)
    ) >= 0.3 * len(judged)
    mostly_bare = looks.share(one.statement for one in entries) < 0.5
    if (mostly_bare or not marked) and _are_sayings(judged, len(candidates) - len(entries)):
        return True
    if marked:
        return False
    if found := looks.commonest_kind(opening, 0.15):
        raise looks.refusal(*found)
    others = [one for one in judged if not _is_quote(one)]
    if looks.share(one.is_turn for one in others) > 0.5:
        raise looks.refusal(looks.SETTINGS, others[0].text)
    is_prose = looks.share(len(one.text.split()) > 3 for one in others) > 0.3
    found_instead = looks.PROSE if is_prose else "words with no quote marks or speakers"
    raise looks.refusal(found_instead, others[0].text if others else "")


def _is_label(text: str) -> bool:
    return (
        len(text.split()) <= 4
        and not looks.is_technical(text)
        and not looks.machine_kind(text.rstrip(":"))
    )


def _is_quote(one: _Candidate) -> bool:
    if not one.statement or one.statement.quote == one.text:
        return False
    if one.text.endswith(","):  # As the strings in a program do.
        return looks.is_words(one.statement.quote, 3)
    if one.text[0] in _MARKS and (one.statement.speaker or not looks.is_technical(one.text)):
        return True
    if looks.is_technical(one.text) and not one.statement.link:
        return False
    if not one.is_turn:
        return not looks.machine_kind(one.text)
    name = one.statement.speaker or ""
    is_field = name.lower() in _FIELD_NAMES or meanings([name])
    return not is_field and looks.is_words(one.statement.quote, 2 if name[0].islower() else 1)


def _is_one_wrapped_sentence(one: _Candidate) -> bool:
    first = one.passage.lines[0]
    stands_alone = first.after_gap and not typed.BULLET.match(first.text)
    return stands_alone and not looks.has_several_sentences(one.text)


def _are_sayings(judged: Sequence[_Candidate], headings: int) -> bool:
    bare = [one for one in judged if not one.statement]
    # A lone word or two is a saying only in a list of longer ones.
    sayings = [
        one
        for one in bare
        if looks.is_saying(one.text)
        and not one.passage.unclosed
        and not looks.is_technical(one.text)
        and (len(one.passage.lines) == 1 or _is_one_wrapped_sentence(one))
    ]
    return (
        len(sayings) + sum(map(_is_quote, judged)) >= 0.8 * len(judged)
        and looks.share(looks.is_words(one.text, 3) for one in sayings) >= 0.5
        and headings <= 1 + len(judged) / 3
        and not looks.is_narrative([one.text for one in bare])
    )
