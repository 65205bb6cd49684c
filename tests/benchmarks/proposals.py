"""How many listed predictions the rules find, how well they date them, and how fast.

    python -m tests.benchmarks.proposals FOLDER [NAME=YYYY-MM-DD ...] [--only NAME] [--show]

The folder holds NAME.txt beside NAME-key.jsonl, whose lines have `prediction`, `years` and
`anchors`. NAME=DATE says when an episode was published; a year defaults to its 1 January.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter
from datetime import date
from itertools import cycle
from pathlib import Path

from dateutil.relativedelta import relativedelta

from bot.checks.finding import check
from bot.checks.reading import read_transcript
from bot.checks.transcript import Transcript
from bot.proposing.proposals import Request
from bot.proposing.rules import propose

COUNT, THREE_HOURS = 40, 30_000
# "This year", said in January, ends a few days short of a year later.
DAYS_OF_GRACE = 31


def bare(text):
    return re.sub(r"[\W_]+", "", text.casefold())


def measure(segments, key, said, show):
    transcript, tally = Transcript(segments), Counter()
    proposals = propose(transcript, Request(said, count=COUNT)).best_first
    for number, one in enumerate(proposals, 1):
        finding = check(transcript, one.quote, one.speaker)
        tally.update(proposals=1, clean=finding.passed and not finding.caveats)
        if show:
            print(f"{number}. [{one.kind}, {one.certainty}, {one.due}] {one.quote}")
    for listed in key:
        anchors = [bare(anchor) for anchor in listed["anchors"]]
        hits = [one for one in proposals if any(anchor in bare(one.quote) for anchor in anchors)]
        due = next((one.due for one in hits if one.due), None)
        meant = said + relativedelta(years=listed["years"])
        right = bool(due) and abs((due - meant).days) <= DAYS_OF_GRACE
        tally.update(listed=1, found=bool(hits), dated=bool(due), right=right)
        if show and (not hits or (due and not right)):
            print(f"Dated {due}, not {meant}:" if hits else "Missed:", listed["anchors"])
    return tally, [len(one.quote.split()) for one in proposals]


def report(name, tally, lengths):
    print(
        f"{name}: found {tally['found']} of {tally['listed']}, {tally['dated']} dated, "
        f"{tally['right']} rightly; {tally['clean']} of {tally['proposals']} pass with no caveat; "
        f"median {statistics.median(lengths or [0]):g} words, longest {max(lengths, default=0)}"
    )


def cost(segments):
    """The episodes end to end, up to three hours."""
    long, words = [], 0
    for segment in cycle(segments):
        long.append(segment)
        if (words := words + len(segment.text.split())) >= THREE_HOURS:
            break
    preparing, proposing = [], []
    for _ in range(5):
        start = time.process_time()
        transcript = Transcript(long)
        preparing.append(time.process_time() - start)
        propose(transcript, Request(date(2024, 1, 1), count=COUNT))
        proposing.append(time.process_time() - start - preparing[-1])
    prepared, proposed = statistics.median(preparing), statistics.median(proposing)
    print(
        f"{words:,} words: prepared in {prepared:.2f} s, proposed from in {proposed:.2f} s, "
        f"{proposed / prepared:.1f} times as long"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("dates", nargs="*", metavar="NAME=DATE")
    parser.add_argument("--only", metavar="NAME", help="one episode, and no timing")
    parser.add_argument("--show", action="store_true", help="print the proposals and the misses")
    arguments = parser.parse_args()
    dates = dict(one.split("=") for one in arguments.dates)
    total, all_lengths, all_segments = Counter(), [], []
    for path in sorted(arguments.folder.glob(f"{arguments.only or '*'}-key.jsonl")):
        name = path.name.removesuffix("-key.jsonl")
        segments = read_transcript(path.with_name(f"{name}.txt").read_bytes())
        key = [json.loads(line) for line in path.read_text().splitlines()]
        said = date.fromisoformat(dates.get(name, f"{name}-01-01"))
        tally, lengths = measure(segments, key, said, arguments.show)
        report(name, tally, lengths)
        total.update(tally)
        all_lengths += lengths
        all_segments += segments
    if not all_segments:
        parser.error("the folder has no NAME-key.jsonl")
    if not arguments.only:
        report("All", total, all_lengths)
        cost(all_segments)


if __name__ == "__main__":
    main()
