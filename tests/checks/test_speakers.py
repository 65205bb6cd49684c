"""However labels are written, mixed or damaged, no turn is confirmed for someone else."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.checks.finding import check
from bot.checks.reading import read_transcript
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal

PEOPLE = ["Ana Ruiz", "Bo Lind", "Cy Park"]
ANAS, BOS = "The old pier will outlast all of us.", "I expect the pier to close within two winters."
SUBJECTS = (
    "pier ferry tunnel harbour bridge lighthouse market school railway canal museum mill".split()
)
OPENINGS = ["The", "I think the", "Our", "Maybe the", "But the"]
PROSE = [
    "{name}: {text}",
    "{NAME}: {text}",
    "{NAME}, GUEST: {text}",
    "{surname}: {text}",
    "**{name}:** {text}",
    "**{name}**: {text}",
    "**{name}** {text}",
    "**{name}** [{time}]: {text}",
    "**{short}** \\[{time}\\]: {text}",
    "**{name}** *{time}*\n{text}",
    "**{name} ({time}):** {text}",
    "**{name}**\n\n{text}",
    "__{name}__: {text}",
    "### {name}\n{text}",
    "[{name}] [{time}] {text}",
    "[{name}]: {text}",
    "[{time}] {name}: {text}",
    "{time} {name}: {text}",
    "{name} {time}\n{text}",
    "{name} ({time})\n{text}",
    "{name} ({time}): {text}",
    "{name} - {text}",
    "{name}\n{text}",
    ">> {name}: {text}",
    "- **{name}:** {text}",
    "**[{time}] {name}:** {text}",
    "({name}) {text}",
    "{time}\n{name}\n{text}",
]
CUES = [
    "{time}.000 --> {time}.900\n" + form
    for form in (
        "<v {name}>{text}",
        "<v {name}>{text}</v>",
        "<v\xa0{name}>{text}",
        "{name}: {text}",
        "[{name}] {text}",
        ">> {NAME}: {text}",
    )
]


def prepared(text):
    return Transcript(read_transcript(text.encode()))


def written(form, name, position, text, rng=None):
    first, last = name.split()
    label, _, after = form.partition("{text}")
    label = label.format(
        name=name,
        NAME=name.upper(),
        surname=last.upper(),
        short=f"{first} {last[0]}.",
        time=f"00:{position:02}:05",
    )
    if rng:
        at = rng.randrange(len(label))
        label = rng.choice(
            [
                label[:at] + label[at + 1 :],
                label[:at] + rng.choice("x?*:[ 7\xa0") + label[at + 1 :],
                label[:at] + rng.choice("x?*:] 7") + label[at:],
                label.replace(rng.choice(":*[]()"), ""),
                label.replace("05", "xx"),
                label.lower(),
            ]
        )
    return label + text + after


def conversation(rng, forms, damage):
    turns, blocks, name = [], [], None
    for position, subject in enumerate(SUBJECTS):
        name = (
            PEOPLE[position] if position < 3 else rng.choice([one for one in PEOPLE if one != name])
        )
        text = f"{rng.choice(OPENINGS)} {subject} needs {position + 2} more winters of work."
        turns.append((name, f"{subject} needs {position + 2} more winters"))
        blocks.append(
            written(rng.choice(forms), name, position, text, rng if rng.random() < damage else None)
        )
    return turns, "WEBVTT\n\n" * (forms[0] in CUES) + "\n\n".join(blocks) + "\n"


@given(st.integers(0, 2**32), st.sampled_from([PROSE, PROSE, CUES]), st.sampled_from([0, 0.2, 0.6]))
def test_no_turn_is_confirmed_for_someone_else(seed, family, damage):
    rng = random.Random(seed)
    turns, text = conversation(rng, rng.sample(family, rng.randint(1, 5)), damage)
    try:
        transcript = prepared(text)
    except Refusal:
        assert damage
        return
    for name, words in turns:
        for other in set(PEOPLE) - {name}:
            assert check(transcript, words, other).attribution != "confirmed", (words, text)


@pytest.mark.parametrize("form", PROSE + CUES)
def test_each_style_is_read_alone_and_among_others(form):
    for forms in ([form], [form, (CUES if form in CUES else PROSE)[0]]):
        turns, text = conversation(random.Random(1), forms, 0)
        transcript = prepared(text)
        assert [check(transcript, words, name).attribution for name, words in turns] == [
            "confirmed"
        ] * len(turns)


@pytest.mark.parametrize(
    ("labels", "named", "attribution"),
    [
        (["Ana Ruiz", "Bo L."], "Bo Lind", "confirmed"),
        (["Ana Ruiz", "Bo L."], "Bo Park", "other-speaker"),
        (["BO LIND", "Ana Ruiz", "LIND"], "Bo Lind", "confirmed"),
        (["BO LIND", "Cy", "ANA LIND", "Cy", "LIND"], "Bo Lind", "unlabelled"),
        (["Bo Lund", "Ana Ruiz", "Bo L."], "Bo Lind", "unlabelled"),
        (["Bo", "Bo Lind", "Bo"], "Bo Lind", "other-speaker"),
        (["Mr. Lind", "Cy", "Mrs. Lind"], "Mr Lind", "other-speaker"),
        (["Ana Ruiz", "Lind, Bo"], "Bo Lind", "confirmed"),
    ],
)
def test_a_short_name_counts_if_nobody_else_fits(labels, named, attribution):
    lines = [f"{label}: That is point {n} of the evening." for n, label in enumerate(labels[:-1])]
    transcript = prepared("\n".join([*lines, f"{labels[-1]}: {BOS}"]))
    assert check(transcript, BOS, named).attribution == attribution


@pytest.mark.parametrize(
    "title",
    [
        "The future of the pier [00:01:14]",
        "## The future of the pier",
        "(00:01:14) – The future of the pier",
        "**The future of the pier**",
        "The future of the pier 01:14",
    ],
)
def test_titles_are_not_speech_and_end_the_turn(title):
    transcript = prepared(
        f"Ana Ruiz: {ANAS}\nBo Lind: Perhaps.\nAna Ruiz: No.\nBo Lind: Yes.\nAna Ruiz: Well.\n"
        f"{title}\n{BOS}"
    )
    assert check(transcript, "The future of the pier").quotation != "verbatim"
    assert check(transcript, BOS, "Ana Ruiz").attribution == "unlabelled"


def test_a_label_in_mid_line_begins_a_turn():
    transcript = prepared(
        f"Ana Ruiz: {ANAS} Bo Lind: {BOS}\nAna Ruiz: No. >> Somebody shouts from the back."
    )
    assert check(transcript, BOS, "Bo Lind").passed
    assert check(transcript, "Somebody shouts", "Ana Ruiz").attribution == "unlabelled"


WORDS = [
    {"speaker": 1, "start": 12 + n / 10, "punctuated_word": one}
    for n, one in enumerate(BOS.split())
]
MACHINES = {
    "AssemblyAI": (
        {"text": BOS, "utterances": [{"speaker": "B", "start": 12000, "text": BOS}]},
        "B",
    ),
    "Deepgram": (
        {"results": {"utterances": [{"speaker": 0, "start": 12, "transcript": BOS}]}},
        "0",
    ),
    "Deepgram's words": ({"results": {"channels": [{"alternatives": [{"words": WORDS}]}]}}, "1"),
    "Amazon": (
        {
            "results": {
                "audio_segments": [
                    {"speaker_label": "spk_1", "start_time": "12.0", "transcript": BOS}
                ]
            }
        },
        "spk_1",
    ),
    "Rev": ({"monologues": [{"speaker": 1, "elements": [{"value": BOS, "ts": 12}]}]}, "1"),
    "whisper.cpp": ({"transcription": [{"offsets": {"from": 12000}, "text": BOS}]}, None),
    "json3": (
        {"events": [{"tStartMs": 12000, "segs": [{"utf8": BOS[:8]}, {"utf8": BOS[8:]}]}]},
        None,
    ),
    "SBV": (f"0:00:12.000,0:00:15.000\n{BOS[:17]}\n\n0:00:15.000,0:00:16.000\n{BOS[17:]}\n", None),
    "HTML": (f"<cite>Speaker 2:</cite>\n<time>0:12</time>\n<p>{BOS}</p>", "Speaker 2"),
    "TTML": (f'<?xml version="1.0"?><tt><body><p begin="00:00:12.000">{BOS}</p></body></tt>', None),
}


@pytest.mark.parametrize("name", MACHINES)
def test_what_machines_write(name):
    content, label = MACHINES[name]
    finding = check(
        prepared(content if isinstance(content, str) else json.dumps(content)), BOS, "Bo Lind"
    )
    assert (finding.quotation, finding.caveats, finding.attribution) == (
        "verbatim",
        [],
        "unlabelled",
    )
    assert (finding.speaker, finding.at_seconds) == (label, 12)
