"""Accuracy and cost of the checks: python -m tests.benchmarks.checks FOLDER

The folder, searched recursively, holds transcripts and a quotes.jsonl whose lines have `quote`,
`speaker` and `transcript` (a file name). Two baselines run beside the product: a fuzzy score of
90 or more, and exact matching with case and punctuation ignored.
"""

import json
import random
import re
import statistics
import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path

from rapidfuzz import fuzz

from bot.checks.finding import check
from bot.checks.reading import read_transcript
from bot.checks.transcript import Transcript
from tests.checks.tampering import tamperings, true_quotes

THREE_HOURS = 30_000  # Words.


def bare(text):
    return " ".join(re.findall(r"\w+", text.lower()))


class Sample:
    def __init__(self, path):
        self.segments = read_transcript(path.read_bytes())
        self.transcript = Transcript(self.segments)
        self.bare = bare(self.transcript.words.text)

    def judge(self, quote):
        quotation = check(self.transcript, quote).quotation
        return Counter(
            tried=1,
            located=quotation != "not-found",
            verbatim=quotation == "verbatim",
            fuzzy=fuzz.partial_ratio(bare(quote), self.bare) >= 90,
            exact=bare(quote) in self.bare,
        )


def accuracy(samples, pairs, rng):
    rows = {
        name: Counter()
        for name in (
            "Given quotes",
            "Drawn from the transcripts",
            "Tampered",
            "In another transcript",
        )
    }
    kinds = set()
    for pair in pairs:
        rows["Given quotes"] += samples[pair["transcript"]].judge(pair["quote"])
    for name, sample in samples.items():
        drawn = true_quotes(sample.segments, rng, 40)
        for quote in drawn:
            rows["Drawn from the transcripts"] += sample.judge(quote)
            for kind, changed in tamperings(quote, rng):
                rows["Tampered"] += (result := sample.judge(changed))
                kinds.add(kind)
                if result["verbatim"]:
                    print(f"PASSED, {kind}, {name}:\n  {quote}\n  {changed}")
        for quote in drawn[:10] + [pair["quote"] for pair in pairs if pair["transcript"] == name]:
            for other in samples.values():
                if other is not sample:
                    rows["In another transcript"] += other.judge(quote)
    print("| Quotes | Tried | Located | Verbatim | Fuzzy ≥ 90 | Exact |\n|---|---|---|---|---|---|")
    for name, row in rows.items():
        print(
            f"| {name} | "
            + " | ".join(
                f"{row[key]:,}" for key in ("tried", "located", "verbatim", "fuzzy", "exact")
            )
            + " |"
        )
    print(f"{len(kinds)} kinds of tampering")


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
        if path.suffix != ".jsonl" and not path.name.upper().startswith("README"):
            samples[path.name] = Sample(path)
    accuracy(samples, pairs, random.Random(1))
    cost(samples, pairs, random.Random(1))
