"""Accuracy and cost of the checks: python -m tests.benchmarks.checks FOLDER [-v]

The folder has transcripts under transcripts/, quotations/ and predictions/, and a quotes.jsonl
whose lines have `quote`, `speaker` and `transcript` (a file name). Two baselines run beside the
product: a fuzzy score of 90 or more, and exact matching with case and punctuation ignored.
With -v, each miss is printed.
"""

import json
import random
import re
import statistics
import sys
import time
import tracemalloc
from collections import Counter, defaultdict
from pathlib import Path

from rapidfuzz import fuzz

from bot.checks.finding import check
from bot.checks.labels import names_nobody
from bot.checks.reading import read_transcript
from bot.checks.transcript import Transcript
from tests.benchmarks.true_turns import turns_of
from tests.checks.tampering import (
    KINDS,
    OTHER_LANGUAGES,
    SUBTLE_KINDS,
    tamperings,
    true_quotes,
    whole_sentences,
)

THREE_HOURS = 30_000  # Words.


def bare(text):
    return " ".join(re.findall(r"\w+", text.lower()))


class Sample:
    def __init__(self, data):
        self.data, self.segments = data, read_transcript(data)
        self.transcript = Transcript(self.segments)
        self.bare = bare(self.transcript.words.text)

    def judge(self, quote):
        finding = check(self.transcript, quote)
        quotation = finding.quotation
        return Counter(
            tried=1,
            located=quotation != "not-found",
            verbatim=quotation == "verbatim",
            unremarked=quotation == "verbatim" and not finding.caveats,
            fuzzy=fuzz.partial_ratio(bare(quote), self.bare) >= 90,
            exact=bare(quote) in self.bare,
        )


def accuracy(samples, pairs, rng):
    rows = defaultdict(Counter)

    def note(kind, sample, quote, *, honest=False):
        rows[kind] += (result := sample.judge(quote))
        if bool(result["unremarked"]) != honest and "-v" in sys.argv:
            print(f"{kind}: {quote}\n   {check(sample.transcript, quote).caveats}")

    for pair in pairs:
        rows["Given quotes"] += samples[pair["transcript"]].judge(pair["quote"])
    for sample in samples.values():
        for sentence in whole_sentences(sample.segments):
            note("Whole sentences", sample, sentence, honest=True)
    for name, sample in samples.items():
        drawn = true_quotes(sample.segments, rng, 40)
        for quote in drawn:
            for kind, changed in tamperings(quote, rng, KINDS | SUBTLE_KINDS):
                note(kind, sample, changed)
        for quote in drawn[:10] + [pair["quote"] for pair in pairs if pair["transcript"] == name]:
            for other in samples.values():
                if other is not sample:
                    note("sought in another transcript", other, quote)
    for marked in OTHER_LANGUAGES:
        sample = Sample(re.sub(r"[][]", "", marked).encode())
        note("cut in another language", sample, re.search(r"\[(.*)\]", marked)[1])
    print("| Quotes | Tried | Located | Verbatim | No caveat | Fuzzy ≥ 90 | Exact |")
    order = ["Given quotes", "Whole sentences", *SUBTLE_KINDS, "cut in another language", *KINDS]
    for name in [*order, "sought in another transcript"]:
        counts = (
            rows[name][key]
            for key in ("tried", "located", "verbatim", "unremarked", "fuzzy", "exact")
        )
        print(
            f"| {name[0].upper()}{name[1:]} | "
            + " | ".join(f"{count:,}" for count in counts)
            + " |"
        )


def speakers(samples):
    """Each turn, as a pattern for that one file finds it, under each of the file's names."""
    print("| Transcript | Turns | Right | Unlabelled | Wrong | Not found |")
    for name, sample in samples.items():
        if not (turns := turns_of(name, sample.data.decode())):
            continue
        # Labels such as SPEAKER_1 are given names, as a curator would.
        people = {
            label: f"Person {chr(97 + n) * 3}" if names_nobody(label) else label
            for n, label in enumerate(dict.fromkeys(one for one, _ in turns))
        }
        names = {label: person for label, person in people.items() if label != person}
        said = defaultdict(str)
        for label, words in turns:
            said[label] += f" {bare(words)} "
        tally = Counter()
        for label, words in turns:
            quote = " ".join(words.split()[:25])
            if not re.search(r"\w", quote):
                continue
            own = check(sample.transcript, quote, people[label], names)
            # Someone who said the same few words elsewhere is rightly confirmed for them.
            rivals = [
                one
                for one in people
                if one != label and len(quote.split()) > 6 and bare(quote) not in said[one]
            ]
            stolen = any(
                check(sample.transcript, quote, people[one], names).passed for one in rivals
            )
            wrong = stolen or own.attribution == "other-speaker"
            outcome = (
                "wrong" if wrong else "missing" if own.quotation != "verbatim" else own.attribution
            )
            tally[outcome] += 1
            if outcome != "confirmed" and "-v" in sys.argv:
                print(f"{outcome}: {label}: {quote} ({own.speaker}, {own.differences})")
        counts = [
            tally.total(),
            *(tally[key] for key in ("confirmed", "unlabelled", "wrong", "missing")),
        ]
        print(f"| {name} | " + " | ".join(f"{count:,}" for count in counts) + " |")


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def cost(samples, pairs, rng):
    """The samples end to end; for ten times the size, the same three hours ten times."""
    segments, words = [], 0
    for segment in (one for sample in samples.values() for one in sample.segments):
        if words < THREE_HOURS:
            segments.append(segment)
            words += len(segment.text.split())
    true = true_quotes(segments, rng, 30)
    groups = {
        "true": true,
        "tampered": [next(tamperings(quote, rng))[1] for quote in true],
        "absent": [pair["quote"][::-1] for pair in pairs],
    }
    for scale in (1, 10):
        reading = seconds(Transcript, segments * scale)
        tracemalloc.start()
        transcript = Transcript(segments * scale)
        memory = tracemalloc.get_traced_memory()[0] / 2**20
        tracemalloc.stop()
        text = transcript.words.text.lower()
        print(f"{words * scale:,} words: prepared in {reading:.2f} s, {memory:.1f} MB")
        for name, quotes in groups.items():
            ours = [seconds(check, transcript, quote) for quote in quotes]
            fuzzy = [seconds(fuzz.partial_ratio, quote.lower(), text) for quote in quotes]
            print(
                f"  {name}: {statistics.mean(ours) * 1000:.1f} ms a check, "
                f"{sum(ours) / sum(fuzzy):.1f}× partial_ratio (at most 5)"
            )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    pairs = [
        json.loads(line)
        for file in folder.rglob("quotes.jsonl")
        for line in file.read_text().splitlines()
    ]
    samples = {}
    for path in sorted(folder.rglob("*.*")):
        if (
            path.parent.name in ("transcripts", "quotations", "predictions")
            and path.suffix != ".jsonl"
        ):
            samples[path.name] = Sample(path.read_bytes())
    speakers(samples)
    accuracy(samples, pairs, random.Random(1))
    cost(samples, pairs, random.Random(1))
