"""Ways of changing a true quote's meaning, applied to sentences drawn from a transcript."""

import re
from itertools import groupby, pairwise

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


def _cut(side):
    def tamper(quote, rng):
        words = quote.split()
        inner = [
            at
            for at in range(3, len(words) - 3)
            if not re.search(r"[.?!]", " ".join(words[at - 3 : at + 3]))
        ]
        if not inner:
            return None
        at = rng.choice(inner)
        middle = [*words[: at - 1], "…", *words[at + 2 :]]
        return " ".join({"front": words[at:], "end": words[:at], "middle": middle}[side])

    return tamper


def _question_lost(quote, rng):
    return re.search(r"\w\?", quote) and quote.replace("?", ".")


# These leave the words as they were, or nearly. They may be verbatim, but never without a caveat.
SUBTLE_KINDS = {
    "cut from the front of a sentence": _cut("front"),
    "cut from the end of a sentence": _cut("end"),
    "words under an ellipsis": _cut("middle"),
    "article swapped": _once(
        r"(?<=[a-z] )(?:a|the)(?= [a-z])", lambda word: "a" if word == "the" else "the"
    ),
    "article dropped": _once(r"(?<=[a-z] )(?:a|an|the)(?= [a-z])", lambda word: ""),
    "“like” dropped": _once(r"(?<=[a-z] )like(?= [a-z])", lambda word: ""),
    "“like” added": _once(VERB, lambda word: f"{word} like"),
    "“and” or “so” dropped": _once(r"(?<=[a-z] )(?:and|so)(?= [a-z])", lambda word: ""),
    "question mark dropped": _question_lost,
}
# Written for this project. The brackets mark the part that is quoted.
OTHER_LANGUAGES = [
    "Wir haben niemals behauptet, [die Brücke sei völlig sicher].",
    "[Die Fähre fährt den ganzen Winter], falls die Bucht eisfrei bleibt.",
    "Er [kommt morgen früh mit dem Zug].",
    "Manche sagen, am 3. [Mai wird die Fabrik geschlossen].",
    "Certains prétendent que [l'usine fermera en juin].",
    "[Le tunnel ouvrira l'an prochain] ?",
    "Es mentira que [el alcalde vaya a dimitir].",
    "¿[El puente abre en marzo]?",
    "Dicono che [il ponte crollerà presto], ma sbagliano.",
    "Só um [jornal disse que a ponte vai cair].",
    "Niemand gelooft dat [de brug veilig is].",
    "Wątpię, czy [most jest bezpieczny].",
    "Неправда, что [завод закроют в июне].",
    "有人说[工厂六月就会关闭]，其实是谣言。",
    "[橋は来年開通する]というのは噂です。",
    "कुछ लोग कहते हैं कि [पुल जल्दी गिर जाएगा]।",
]


def whole_sentences(segments):
    """Those that open with a capital and close with a full stop or the like, within one turn."""
    for _, turn in groupby(segments, lambda one: one.label):
        for sentence in re.split(r"(?<=[.?!]) ", " ".join(one.text for one in turn)):
            if (
                sentence[0].isupper()
                and sentence[-1] in ".?!"
                and 4 <= len(sentence.split()) <= 200
            ):
                yield sentence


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


def tamperings(quote, rng, kinds=KINDS):
    for kind, tamper in kinds.items():
        if changed := tamper(quote, rng):
            yield kind, changed
