"""Ways of changing a true quote's meaning, applied to sentences drawn from a transcript."""

import re
from itertools import pairwise

NEGATION = r"\b(?:not|never|\w+n['’]t)\b"
CONTENT = r"\b[a-z]{6,}\b"
MODAL = r"\b(?:can|will|would|could|should|might|must|may)\b(?!['’])"
HEDGE = r"\b(?:maybe|probably|perhaps|kind of|sort of|mostly|usually)\b"
NUMBER = r"(?<![\w.,:])(?:\d{1,3}|two|three|five|ten|twenty|hundred)\b(?![.,:]\d)"
NAME = r"(?<=[a-z] )[A-Z][a-z]{3,}\b"
VERB = r"\b(?:is|are|was|can|will)\b(?= [a-z])(?! not)"


def _once(pattern, replacement):
    def tamper(quote, rng):
        # Dropping one copy of a stuttered word changes nothing, so only lone words are used.
        inner = [m for m in re.finditer(pattern, quote) if 12 < m.start() < len(quote) - 20]
        lone = [m for m in inner if quote.lower().count(m[0].lower()) == 1]
        if not lone:
            return None
        match = rng.choice(lone)
        return quote[: match.start()] + replacement(match[0]) + quote[match.end() :]

    return tamper


def _sentences(quote):
    parts = re.split(r"(?<=[.?!]) ", quote)
    return parts if len(parts) > 2 and all(len(part.split()) > 4 for part in parts) else None


def _reordered(quote, rng):
    return (parts := _sentences(quote)) and " ".join([parts[1], parts[0], *parts[2:]])


def _joined(quote, rng):
    return (parts := _sentences(quote)) and " ".join([parts[0], *parts[2:]])


def _cut_after_negation(quote, rng):
    match = re.search(rf"{NEGATION} (?!but\b|because\b)(?=[a-z]+( [\w'’]+){{5}})", quote)
    return match and quote[match.end() :]


def _halves_swapped(quote, rng):
    words = quote.split()
    return " ".join(words[len(words) // 2 :] + words[: len(words) // 2])


KINDS = {
    "negation added": _once(VERB, lambda word: f"{word} not"),
    "negation dropped": _once(NEGATION, lambda word: re.sub(r"n['’]t$|^not$|^never$", "", word)),
    "negation under an ellipsis": _once(
        r"(?<=[a-z] )(?:not|never|don['’]t)(?= [a-z])", lambda word: "…"
    ),
    "negation cut from the front": _cut_after_negation,
    "number changed": _once(NUMBER, lambda word: f"{word}0" if word.isdecimal() else "eleven"),
    "number dropped": _once(NUMBER, lambda word: ""),
    "number added": _once(CONTENT, lambda word: f"47 {word}"),
    "name changed": _once(NAME, lambda word: "Zanzibar"),
    "name dropped": _once(NAME, lambda word: ""),
    "modal changed": _once(MODAL, lambda word: "might" if word != "might" else "will"),
    "modal dropped": _once(MODAL, lambda word: ""),
    "hedge added": _once(VERB, lambda word: f"{word} conceivably"),
    "hedge dropped": _once(HEDGE, lambda word: ""),
    "word changed": _once(CONTENT, lambda word: f"un{word}"),
    "word dropped": _once(CONTENT, lambda word: ""),
    "word added": _once(CONTENT, lambda word: f"terrible {word}"),
    "sentences reordered": _reordered,
    "sentences joined": _joined,
    "halves swapped": _halves_swapped,
}


def true_quotes(segments, rng, count):
    """One to three sentences by one speaker, or 30 words where there is no punctuation."""
    turns = [[segments[0].text]]
    for previous, segment in pairwise(segments):
        if segment.label != previous.label:
            turns.append([])
        turns[-1].append(segment.text)
    quotes = []
    for turn in turns:
        sentences = re.split(r"(?<=[a-z][.?!]) ", " ".join(turn))
        for start in range(len(sentences)):
            words = " ".join(sentences[start : start + rng.choice((1, 2, 3))]).split()
            chunks = (
                [words]
                if len(words) <= 90
                else [words[at : at + 30] for at in range(0, len(words) - 30, 30)]
            )
            quotes += [" ".join(chunk) for chunk in chunks if len(chunk) >= 12]
    usable = [quote for quote in quotes if not re.search(r"\[|\.\.\.|…", quote)]
    return rng.sample(usable, min(count, len(usable)))


def tamperings(quote, rng):
    for kind, tamper in KINDS.items():
        if changed := tamper(quote, rng):
            yield kind, changed
