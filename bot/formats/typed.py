"""A quote as someone typed it in a chat: the words, and a name somewhere near them."""

import re
from datetime import date

from bot.domain.statements import LIMITS, State, Statement
from bot.formats import credits
from bot.formats.credits import DASH as _DASH
from bot.formats.credits import Members as Members
from bot.formats.credits import is_name

_OPEN, _CLOSE = "\"“”„«'‘", "\"”“»'’"
_QUOTED = re.compile(
    rf"([{_OPEN}])(.+)([{_CLOSE}])[.,]?(?:\s*({_DASH})\s*(.+)|\s+(.+))?", re.DOTALL
)
_BEFORE_DASH = re.compile(rf"[{_OPEN}](.+)[{_CLOSE}][.,]?\s*{_DASH}\s*([^\n]+)", re.DOTALL)
_NAME_FIRST = re.compile(
    r"(?:\*\*([^*:\n]{1,80})(?::\*\*|\*\*:)\s*|([^:\n\"“”]{1,80}):\s+)(.+)", re.DOTALL
)
_NAME_LAST = re.compile(rf"(.*\S)(?:\s*\n\s*{_DASH}\s*|\s+{_DASH}\s?)([^\n]{{1,80}})", re.DOTALL)
_BLOCK = re.compile(rf"((?:>+ ?[^\n]*\n?)+)\s*{_DASH}?\s*([^\n]*)")
_CREDIT_WORDS = re.compile(r"^(?:by|said) |^\((.*)\)$")
_DASH_AFTER_NAME = re.compile(rf"([^\n]{{1,80}}?) {_DASH} ?([{_OPEN}].+[{_CLOSE}])", re.DOTALL)
BULLET = re.compile(r"(?:[-*•]|\d{1,5}[.)])\s+")
_LONGEST = LIMITS["quote"] + 500


def parse(text: str, today: date, members: Members) -> Statement | None:
    """None if nothing marks the text as a quote."""
    text = text.strip()
    if len(text) > _LONGEST:
        return Statement(quote=text)  # Refused later, with its length.
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and sum(map(_is_turn, lines)) > 1:
        # A dialogue has no one speaker.
        return Statement(quote=_named(text, members), state=State.LISTED)
    if not (found := split(text)):
        return None
    statement = Statement(quote=_named(found[0], members), state=State.LISTED)
    return credits.credited(statement, found[1], today, members) if found[1] else statement


def _is_turn(line: str) -> bool:
    found = _split(line)
    return bool(found and found[1] and found[0][0] != ">" and line[0] != ">")


def split(text: str) -> tuple[str, str | None] | None:
    """The words and the credit, if anything marks the text as a quote."""
    return _split(without_bullet(text)) if len(text) <= _LONGEST else None


def without_bullet(text: str) -> str:
    return text[bullet.end() :] if (bullet := BULLET.match(text)) else text


def unmarked(text: str) -> str:
    """Without block quote markers, or the emphasis and quote marks around the whole."""
    if text.startswith(">"):
        text = re.sub(r"^>+ ?", "", text, flags=re.MULTILINE).strip()
    if emphasised := re.fullmatch(r"([*_]{1,3})([^*_]+)\1", text):
        text = emphasised[2].strip() or text
    return unquoted(text[:-1] if text[-2:-1] in tuple(_CLOSE) and text[-1] in ".," else text)


def unquoted(text: str) -> str:
    """Without the marks around it, if they enclose the whole."""
    inner = text[1:-1]
    wrapped = len(text) > 2 and text[0] in _OPEN and text[-1] in _CLOSE
    two_quotes = re.match(r'[^"“”]*\S["”](?!\w)', inner) is not None
    return inner.strip() if wrapped and not two_quotes else text


def _split(text: str) -> tuple[str, str | None] | None:
    if emphasised := re.fullmatch(rf"([*_]{{1,3}})([{_OPEN}].+[{_CLOSE}])\1(.*)", text, re.DOTALL):
        text = emphasised[2] + emphasised[3]
    if match := _BLOCK.fullmatch(text):
        words = re.sub(r"^>+ ?", "", match[1], flags=re.MULTILINE).strip()
        if match[2] and (is_name(match[2]) or re.search(rf"\n\s*{_DASH}[^\n]*$", text)):
            return (unquoted(words), match[2]) if words else None
        return _inside_block(words) if words else None
    if match := _BEFORE_DASH.fullmatch(text):
        return match[1].strip() or text, match[2]
    if (match := _QUOTED.fullmatch(text)) and not match[6]:
        return unquoted(text.rstrip(".,")), None
    if match and is_name(credit := _CREDIT_WORDS.sub(r"\1", match[6])):
        return match[2].strip().removesuffix(",") or text, credit
    if (match := _DASH_AFTER_NAME.fullmatch(text)) and is_name(match[1]):
        return unquoted(match[2]), match[1]
    if (match := _NAME_FIRST.fullmatch(text)) and is_name(match[1] or match[2]):
        return unquoted(match[3].strip()), match[1] or match[2]
    if (match := _NAME_LAST.fullmatch(text)) and is_name(match[2]) and not match[2][0].islower():
        return match[1], match[2]
    return None


def _inside_block(words: str) -> tuple[str, str | None]:
    above, _, last = words.rpartition("\n")
    body = above.strip()
    is_enclosed = unmarked(body) != body
    is_full_name = above.endswith("\n") and len(last.split()) > 1 and last.istitle()
    if body and (credit := credits.on_own_line(last, set_apart=is_enclosed or is_full_name)):
        return unmarked(body), credit
    if sum(map(_is_turn, words.split("\n"))) > 1:
        return words, None
    return _split(words) or (words, None)


def _named(text: str, members: Members) -> str:
    """Mentions as the names that readers saw."""

    def name(mention: re.Match[str]) -> str:
        return (
            f"@{found[0]}".replace("||", r"\|\|")
            if (found := members.get(int(mention[1])))
            else mention[0]
        )

    return re.sub(r"<@!?([0-9]{1,19})>", name, text)
