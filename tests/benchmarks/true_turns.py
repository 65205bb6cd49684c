"""Who says what in each sample, by a pattern that fits that one file and shares no product code."""

import html
import json
import re
from itertools import groupby

_BOLD = r"^\*\*(?P<name>[A-Z][\w. ]+?):?\*\*:?\s*(?:\\\[[\d:]+\\\]:?)?[ \xa0]*"
_LABELS = {
    "initials.md": _BOLD,
    "markdown-bold.md": _BOLD,
    "mixed-labels.md": _BOLD,
    "name-on-own-line.md": _BOLD,
    "state-of-reasoning.md": _BOLD,
    "substack.md": _BOLD,
    "otter.md": r"^(?P<name>[A-Z][\w ]+?) \d+:[\d:]+\s*$",
    "multi-turn-rl-excerpts.md": r"^(?P<name>[A-Z][\w ]+) \([\d:.]+\)$",
    "srt-name-prefix.srt": r"^(?P<name>Michael|Chelsea): ",
    "zoom.vtt": r"(?<=\d\n)(?P<name>[^\W\d][^:\n]*): ",
    "teams.vtt": r"<v (?P<name>[^>]+)>",
    "vtt-voices.vtt": r"<v (?P<name>[^>]+)>",
    "podcasting20.html": r"<cite>(?P<name>[^:]+):</cite>\s*<time>[^<]*</time>",
    "2022.txt": r"^\[(?P<name>Speaker \d+)\] \[[\d:]+\]",
    "2023.txt": r"^\[(?P<name>Speaker \d+)\] \[[\d:]+\]",
}


def turns_of(name, text):
    text = text.replace("\r\n", "\n")
    if name == "podcasting20.json":
        pieces = [(one["speaker"], one["body"]) for one in json.loads(text)["segments"]]
    elif name == "deepgram.json":
        utterances = json.loads(text)["results"]["utterances"]
        pieces = [(str(one["speaker"]), one["transcript"]) for one in utterances]
    elif name in _LABELS:
        text = re.split(r"(?m)^#+ \**Transcript.*$", text)[-1]
        _, *parts = re.split(_LABELS[name], text, flags=re.MULTILINE)
        pieces = list(zip(parts[::2], map(_speech, parts[1::2]), strict=True))
    else:
        return []
    if name.endswith((".md", ".txt")):
        return pieces
    return [
        (label, " ".join(words for _, words in turn))
        for label, turn in groupby(pieces, lambda one: one[0])
    ]


def _speech(body):
    body = body.partition("</v>")[0]
    body = re.sub(r"(?m)^(\d+|.*-->.*|#.*|!\[.*|:::.*)$|</?p>|\\?\[[\d:]+\\?\]", " ", body)
    body = re.sub(r"\[([^]]*)\]\(http(?:[^()]|\([^()]*\))*\)", r"\1", body)
    return " ".join(html.unescape(body.replace("\\", "")).split())
