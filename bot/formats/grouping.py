"""Which lines of a typed list belong together, so that no quote is taken in pieces."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.formats import credits, typed
from bot.formats.entries import check_rows
from bot.formats.layout import (
    CUT_CREDIT,
    FINISHED,
    HEADING,
    MOST_LINES,
    Layout,
    Line,
    Passage,
    is_balanced,
    is_closed,
    names_speaker,
    with_names_unwrapped,
)

_TITLE = re.compile(r"\W*(\w+ )?(quotes?|text|statements?)\b[\W\d]*", re.IGNORECASE)
_TOPIC = re.compile(r"\b(quot\w+|sayings|said|favou?rites?|collection|\d{4})\b", re.IGNORECASE)
_OPENS = re.compile(r"(?:[^:\"“\n]{1,80}:\**\s+)?[*_]{0,3}[\"“”„«]")
_CLOSES_SINGLE = re.compile(r"\S['’](?!\w)")
_ENDS_IN_CREDIT = re.compile(rf"\s{credits.DASH}\s?[@A-Z][^\"“”]{{0,80}}$")
_ENDS_SENTENCE = re.compile(r"(\b[a-z]{2,}|[^\W\d]{4})[.!?](\s|$)")
_LABEL = re.compile(r"[A-Z][^:!?]{0,60}: ")
_DANGLING = re.compile(r"([,;]|\b(the|an?|of|and|or|but|than|my|your|their))$")


def passages(lines: Sequence[Line]) -> list[Passage]:
    layout = Layout.of(lines)
    lines = with_names_unwrapped(lines, layout.margin) if layout.margin else lines
    found: list[Passage] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if HEADING.match(line.text) or (at == 0 and _TITLE.fullmatch(line.text)):
            new = [Passage([line], is_title=True)]
        elif found and _takes_credit(found, lines, at, layout):
            at += 1
            continue
        elif line.text.startswith(">"):
            new = list(_block_quotes(lines, at))
        else:
            new = [_marked(lines, at) or _unmarked(lines, at, layout)]
        found += new
        check_rows(len(found) - MOST_LINES)  # A credit may yet join the last few.
        while at < len(lines) and lines[at].number <= new[-1].lines[-1].number:
            at += 1
    return found


def _takes_credit(found: list[Passage], lines: Sequence[Line], at: int, layout: Layout) -> bool:
    """Gives the line to the passage above it, if it is that passage's credit."""
    above, line = found[-1], lines[at]
    if above.credit or above.is_title or line.text[0] == ">":
        return False
    split = typed.split(above.text)
    if split and split[1] and is_closed(above.text):
        return False
    first = above.lines[0]
    is_sibling = first.text[:2] == line.text[:2] and first.indent == line.indent
    ends_paragraph = at + 1 == len(lines) or lines[at + 1].after_gap
    is_marked = split is not None and not split[1]
    has_dash = re.match(rf"[*_]*{credits.DASH}", line.text) is not None
    if not has_dash and (layout.names_head or (line.after_gap and not is_marked)):
        return False
    if is_sibling and not is_marked and typed.BULLET.match(line.text):
        return False
    set_apart = is_marked and (
        first.text[0] == ">"
        or (has_dash and not is_sibling)
        or (layout.spaced and ends_paragraph and not line.after_gap)
    )
    if line.text[0] in "*_" and line.after_gap and not ends_paragraph:
        return False  # It heads what follows.
    if typed.BULLET.match(line.text) and is_closed(line.text):
        return False
    above.credit = credits.on_own_line(line.text, set_apart=set_apart)
    # With no marks to show where the words begin, the credit is for the whole paragraph.
    while above.credit and not is_marked and len(found) > 1 and _is_loose(found[-2], above):
        above.lines[:0] = found.pop(-2).lines
    return above.credit is not None


def _is_loose(earlier: Passage, later: Passage) -> bool:
    return not (
        later.lines[0].after_gap
        or typed.BULLET.match(later.lines[0].text)
        or len(later.lines) > MOST_LINES
        or earlier.is_title
        or earlier.credit
        or is_closed(earlier.text)
    )


def _block_quotes(lines: Sequence[Line], at: int) -> Iterator[Passage]:
    end = at + 1
    while end < len(lines) and not lines[end].after_gap and _stays_in_block(lines, end):
        end += 1
    block = [Line(line.number, "> " + line.text.lstrip("> \t"), 0, False) for line in lines[at:end]]
    # Quotes may be stacked with no gap. Then each ends in its own credit, or has its own marks.
    parts: list[list[Line]] = [[]]
    for line in block:
        words = line.text[2:]
        is_credit = credits.on_own_line(words) is not None and words[0] != "*"
        if len(parts) > 1 and not any(one.text[2:] for one in parts[-1]) and is_credit:
            parts[-2:] = [[*parts[-2], *parts[-1], line], []]
        else:
            parts[-1].append(line)
            if is_credit or _is_whole(parts[-1]):
                parts.append([])
    if any(line.text[2:] for line in parts.pop()) or not parts:
        parts = [block]
    else:
        parts[-1] = [line for line in block if line.number >= parts[-1][0].number]
    yield from map(Passage, parts)


def _is_whole(part: Sequence[Line]) -> bool:
    if len(part) > MOST_LINES:
        return False
    text = "\n".join(line.text[2:] for line in part).strip()
    is_speech = "\n" not in text and (typed.split(text) or (text, None))[1] is not None
    return bool(text) and is_balanced(text) and (is_speech or is_closed(text))


def _stays_in_block(lines: Sequence[Line], at: int) -> bool:
    """Markdown lets a block quote run on without its marker."""
    above, line = lines[at - 1].text.lstrip("> "), lines[at].text
    is_last = at + 1 == len(lines) or lines[at + 1].after_gap
    # A line that only its place would make a name may be the rest of a sentence: "tide, like…".
    runs_on = not FINISHED.search(above) and (
        _ENDS_SENTENCE.search(line) or not (is_last or _may_open_entry(lines[at + 1].text))
    )
    return line.startswith(">") or not (
        not above
        or HEADING.match(line)
        or credits.on_own_line(line, set_apart=not runs_on)
        or credits.on_own_line(above)
        or is_closed(above)
        or (is_last and FINISHED.search(above) and len(line) < 40 and not FINISHED.search(line))
        or (typed.split(line) and not line[0].islower())
    )


def _may_open_entry(text: str) -> bool:
    return bool(text[0] in ">#" or typed.split(text))


def _marked(lines: Sequence[Line], at: int) -> Passage | None:
    """A quote whose opening mark is not closed on its own line."""
    first = typed.without_bullet(lines[at].text)
    rest = lines[at + 1 : at + MOST_LINES]
    if first[0] in "'‘" and not _CLOSES_SINGLE.search(first):
        for count, line in enumerate(rest, 2):
            if line.after_gap or line.text[0] in "'‘\"“":
                break
            if _CLOSES_SINGLE.search(line.text):
                return Passage(list(lines[at : at + count]))
    if not _OPENS.match(first) or is_balanced(first) or is_closed(first):
        return None
    if _ENDS_IN_CREDIT.search(first):
        return Passage([lines[at]], unclosed=True)
    for count, line in enumerate(rest, 2):
        if not is_balanced(line.text) and not re.fullmatch(r'["“„«][^"“”„«»]+', line.text):
            return Passage(list(lines[at : at + count]))
        if _OPENS.match(line.text) and _ENDS_IN_CREDIT.search(line.text):
            # This may be the last paragraph of that quote, or another quote altogether.
            return Passage(list(lines[at : at + count]), unclosed=True)
    unclosed = next((count for count, line in enumerate(rest, 1) if line.after_gap), len(rest) + 1)
    return Passage(list(lines[at : at + unclosed]), unclosed=True)


def _unmarked(lines: Sequence[Line], at: int, layout: Layout) -> Passage:
    paragraph = [lines[at]]
    for line in lines[at + 1 : at + MOST_LINES]:
        if is_closed(paragraph[-1].text) or _starts_afresh(line, paragraph[0], layout):
            break
        paragraph.append(line)
        if not (layout.spaced or _runs_on(paragraph[0], paragraph[-2], line, layout)):
            return Passage(paragraph[:-1])
    is_one = (
        not layout.spaced
        or typed.split(paragraph[0].text)
        or is_closed(paragraph[-1].text)
        or any(_runs_on(paragraph[0], *pair, layout) for pair in pairwise(paragraph))
    )
    return Passage(paragraph if is_one else paragraph[:1])


def _starts_afresh(line: Line, first: Line, layout: Layout) -> bool:
    text = line.text
    if line.after_gap or text[0] == ">" or HEADING.match(text) or typed.BULLET.match(text):
        return True
    words, _ = typed.split(text) or (text, None)
    is_turn = names_speaker(text)
    if is_turn and text[0].islower():  # In wrapped text, "this: that" is no speaker.
        return first.text[0].islower() or not layout.margin
    is_quoted = _OPENS.match(text) and (words != text or not is_balanced(text))
    return bool(is_turn or is_quoted or credits.on_own_line(text))


def _runs_on(first: Line, above: Line, line: Line, layout: Layout) -> bool:
    if typed.BULLET.match(first.text) or line.indent > first.indent + 1:
        return True
    next_word = line.text.split()[0]
    if layout.margin and above.indent + len(above.text) + len(next_word) >= layout.margin:
        return True
    if layout.has_turns and names_speaker(first.text) and not typed.split(line.text):
        return line.text[-1] != ":" and not (credits.is_name(line.text) or _LABEL.match(line.text))
    if FINISHED.search(above.text) or CUT_CREDIT.search(above.text):
        return False
    opening = (typed.split(first.text) or (first.text,))[0]
    if _DANGLING.search(above.text):
        return True
    if line.text[0].islower():
        return not (opening[0].islower() and first.text[0].islower())
    is_heading = above.text[-1] == ":" or credits.is_name(above.text) or _TOPIC.search(above.text)
    return is_closed(line.text) and not (is_heading or typed.split(first.text))
