import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.checks.finding import check
from bot.checks.reading import LARGEST_FILE, read_transcript
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal

QUOTE = "The café opens at nine, and we're never late."
LABELLED = {
    "vtt voices": (
        "WEBVTT\n\n0.000 --> 3.480\n<v Bo>Hello.\n\n1:05.000 --> 1:07.000\n<v Ana>The café "
        "opens at nine,\n\n"
        "67.000 --> 69.000\n<v Ana>and we're never late.\n"
    ),
    "teams": (
        "WEBVTT\n\nab-12/1-0\n00:00:01.000 --> 00:00:02.000\n<v "
        "Bo>Hello.</v>\n\nab-12/2-0\n00:01:05.000 --> 00:01:09.000\n"
        "<v Ana>The café opens at nine,\nand we&#39;re never late.</v>\n"
    ),
    "zoom": (
        "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nbo: Hello.\n\n2\n00:01:05.000 --> "
        f"00:01:09.000\nAna: {QUOTE}\n"
    ),
    "srt": (
        "1\n00:00:01,000 --> 00:00:02,000\nBo: Hello.\n\n2\n00:01:05,000 --> 00:01:07,000\nAna: "
        "The café opens\nat nine,\n\n"
        "3\n00:01:07,000 --> 00:01:09,000\nand we're never late.\n"
    ),
    "podcast json": json.dumps(
        {
            "segments": [
                {"speaker": "Ana", "startTime": 65, "body": "The café opens"},
                {"startTime": 66, "body": "at nine, and we're never late."},
            ]
        }
    ),
    "otter": f"Bo 0:01  \nHello.\n\nAna 1:05  \n{QUOTE}\n",
    "riverside": f"Bo (00:01.16)\n\nHello.\n\n[...]\n\nAna (01:05.000)\n\n{QUOTE}\n",
    "substack": (
        "---\ntitle: x\n---\nShow notes: we're always late.\n\n-   \\[00:00:00\\] "
        "Intro\n\n**Bo**\xa0\\[00:00:01\\]: Hello.\n\n"
        "**Ana** \\[00:01:05\\]: The café opens at nine,\n\nand we\\'re never late.\n"
    ),
    "bold": f"**Bo:** Hello.\n\n**Ana:** Well. \\[01:05\\] {QUOTE}\n",
}
UNLABELLED = {
    "whisper": json.dumps({"text": QUOTE, "segments": [{"start": 65.0, "text": f" {QUOTE}"}]}),
    "whisper text": (
        "[00:01:05.000 --> 00:01:07.000]   The café opens at nine,\n[00:01:07.000 --> "
        "00:01:09.000]   and we're never late.\n"
    ),
    "youtube": (
        "WEBVTT\nKind: captions\n\n00:01:05.000 --> 00:01:07.000 align:start\n "
        "\nthe<00:01:05.300><c> café opens at nine</c>\n\n"
        "00:01:07.000 --> 00:01:07.010\nthe café opens at nine\n </c>\n\n"
        "00:01:07.010 --> 00:01:09.000\nthe café opens at nine\nand<00:01:08.000><c> we're never "
        "late</c>\n"
    ),
}
SAVED_AS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]


@pytest.mark.parametrize("name", [*LABELLED, *UNLABELLED])
def test_formats(name):
    text = (LABELLED | UNLABELLED)[name]
    readings = [
        read_transcript(text.replace("\n", ending).encode(encoding))
        for encoding, ending in SAVED_AS
    ]
    assert all(reading == readings[0] for reading in readings)
    transcript = Transcript(readings[0])
    finding = check(transcript, QUOTE, "Ana")
    assert (finding.quotation, finding.at_seconds) == ("verbatim", 65)
    assert finding.attribution == ("confirmed" if name in LABELLED else "unlabelled")
    assert (transcript.words.text.count("opens"), transcript.words.text.count("late")) == (1, 1)


def test_a_colon_in_prose_names_no_speaker():
    segments = read_transcript(b"Here is the thing: it works.\nNote: we met at 10:30\nThat is all.")
    assert [segment.label for segment in segments] == [None] * 3


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x89PNG\r\n\x1a\n\x00\x00",
        b"<html><p>Hello there</p>",
        b'[{"text": "A quote", "author": "B"}]',
        b'{"a": 1',
        b"WEBVTT\n",
        b"quote,speaker\nHello,Ana\n",
        b"[" * 100_000,
    ],
    ids=lambda data: repr(data[:12]),
)
def test_what_is_no_transcript(data):
    with pytest.raises(Refusal):
        read_transcript(data)


def test_the_size_limit():
    with pytest.raises(Refusal, match="limit is 10 MB"):
        read_transcript(b"a" * (LARGEST_FILE + 1))


@given(
    st.sampled_from(sorted((LABELLED | UNLABELLED).values())),
    st.integers(0, 200),
    st.integers(0, 30),
    st.text(max_size=4),
)
def test_a_damaged_file_is_read_or_refused(text, at, length, junk):
    try:
        segments = read_transcript((text[:at] + junk + text[at + length :]).encode())
    except Refusal:
        return
    assert check(Transcript(segments), "penguins migrate south").quotation == "not-found"
