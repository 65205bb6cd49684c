"""Normal forms of text: for storing, comparing and searching."""

import hashlib
import re
import unicodedata
from functools import lru_cache

import regex
from Stemmer import Stemmer

# Scripts written without spaces, where each character counts as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_JOINED = r"(?:(?<=\d)\.\d+)*(?:(?<=[a-z])(?:\+\+|#)(?![\w+#]))?"
_WORD = regex.compile(
    rf"[{UNSPACED}]|\p{{So}}|[[\p{{L}}\p{{M}}\p{{N}}']--[{UNSPACED}]]+{_JOINED}", regex.V1
)
_ASCII_WORD = re.compile(rf"[a-z0-9']+{_JOINED}")
ONLY_IN_NOTE = "¬"
_POSSESSIVE = re.compile(r"(?<!\S)(\S+)'s(?!\S)")
_stem = lru_cache(maxsize=20_000)(Stemmer("english", 0).stemWord)
_VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}\u2800]")
_DECIMAL_POINT = re.compile(r"\.(?<=\d\.)(?=\d)")
_NOT_WORDS = regex.compile(r"[\p{P}\p{Z}\p{C}]+")
_ASCII_NOT_WORDS = bytes(code for code in range(128) if _NOT_WORDS.match(chr(code)))
_MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_LONGEST_WORD = 100
LARGEST_ID = 2**63 - 1


def clean(text: str) -> str:
    """Trim, unify line ends, and drop the control characters that databases refuse."""
    if text.isprintable():
        return text.strip()
    return _UNSTORABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def fold(text: str) -> str:
    """Ignore case and accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().replace("’", "'")


def name_key(name: str) -> str:
    return fold(one_line(name))


def search_terms(query: str) -> list[str]:
    """The index's entries that a statement must have, to be found by this query."""
    return list(dict.fromkeys(map(_stem, typed_words(query))))


def typed_words(text: str) -> list[str]:
    """Whole words, with `C++` and `5.4` as one each."""
    return _split(_words(text))


def _words(text: str) -> str:
    folded = fold(text)
    words = " ".join((_ASCII_WORD if folded.isascii() else _WORD).findall(folded))
    # SQLite's index would split a word at these, but not at their stand-ins.
    return words.replace(".", "·").replace("+", "₊").replace("#", "‡")


def _split(words: str) -> list[str]:
    found = words.replace("'", "").split()
    too_long = max(map(len, found), default=0) > _LONGEST_WORD
    return [word[:_LONGEST_WORD] for word in found] if too_long else found


def indexed_words(text: str, note: str | None = None) -> str:
    """The words that find this text: as they are, for suggestions, and by their stems.

    What only the note has is also entered after `ONLY_IN_NOTE`, for searches that must not see it.
    """
    joined = _words(text)
    # `Claude's` is found by `claudes` and by `claude`.
    words = _split(" ".join([joined, *_POSSESSIVE.findall(joined)]) if "'s" in joined else joined)
    entries = dict.fromkeys([*words, *map(_stem, words)])
    noted = [word for word in indexed_words(note).split() if word not in entries] if note else []
    return " ".join([*entries, *noted, *(ONLY_IN_NOTE + word for word in noted)])


def is_visible(text: str) -> bool:
    return bool(_VISIBLE.search(text))


def fingerprint(quote: str) -> int:
    """Equal for the same words, whatever their case, spacing and punctuation."""
    # A decimal point is part of a number: 1.5 does not repeat 15.
    text = _DECIMAL_POINT.sub("^", unicodedata.normalize("NFKC", quote).casefold())
    if text.isascii():
        letters = text.encode().translate(None, _ASCII_NOT_WORDS)
    else:
        letters = _NOT_WORDS.sub("", text).encode()
    hashed = hashlib.blake2b(letters or text.encode(), digest_size=8).digest()
    return int.from_bytes(hashed, "big", signed=True)


def mentioned_member(text: str) -> int | None:
    """The member's id, if the text is one mention and nothing else."""
    match = _MENTION.fullmatch(text.strip())
    return int(match[1]) if match and int(match[1]) <= LARGEST_ID else None


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, ending on a whole word and an ellipsis if cut."""
    if len(text) <= limit:
        return text
    whole_words = re.sub(r"\s+\S*$", "", text[:limit])
    return whole_words[: limit - 1].rstrip(" ,;:.…") + "…"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def digest(value: object) -> str:
    """Stands for a name or an id that has to be recognised, but not kept."""
    return hashlib.blake2b(str(value).encode(), digest_size=12).hexdigest()
