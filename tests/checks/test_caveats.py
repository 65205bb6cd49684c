import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.checks.finding import check
from bot.checks.transcript import Transcript
from bot.domain.transcripts import Segment
from tests.checks.test_finding import spoken


def caveats(heard, quoted):
    finding = check(spoken(heard) if isinstance(heard, str) else heard, quoted)
    assert finding.quotation == "verbatim"
    return [f"{one.kind}: {one.words}" for one in finding.caveats]


@pytest.mark.parametrize(
    ("heard", "quoted", "expected"),
    [
        (
            "I denied that we trained on the test set.",
            "we trained on the test set",
            ["before: I denied that"],
        ),
        (
            "Some say that the factory will close, and they are wrong.",
            "the factory will close",
            ["before: Some say that", "after: and they are wrong"],
        ),
        (
            "If the vote fails, the mayor will resign.",
            "the mayor will resign",
            ["before: If the vote fails"],
        ),
        ("The ferry runs unless it freezes.", "The ferry runs", ["after: unless it freezes"]),
        (
            "The tunnel opens next year? Who knows.",
            "The tunnel opens next year.",
            ["question: year?"],
        ),
        ("It opens soon? It opens late.", "It opens soon. It opens late.", ["question: soon?"]),
        ("The tunnel opens next year.", "The tunnel opens next year?", ["added: ?"]),
        (
            "It is like a human brain in every way.",
            "It is a human brain in every way",
            ["dropped: like"],
        ),
        (
            "It is a human brain in every way.",
            "It is like a human brain in every way",
            ["added: like"],
        ),
        ("We have a little money for it.", "We have a little money for it", []),
        ("We sold the houses last year.", "We sold houses last year", ["dropped: the"]),
        (
            "It works, in theory at best, for us.",
            "It works … for us.",
            ["ellipsis: in theory at best"],
        ),
        (
            "Wir haben niemals behauptet, die Brücke sei sicher.",
            "behauptet, die Brücke sei sicher",
            ["before: Wir haben niemals"],
        ),
        ("有人说这个模型明天发布。", "这个模型明天发布", ["before: 有人说"]),
        (
            "I dispute that Acme Inc. is going bankrupt.",
            "is going bankrupt",
            ["before: I dispute that Acme Inc"],
        ),
        (
            "Critics quote Sen. Jones as a total fraud.",
            "Jones as a total fraud",
            ["before: Critics quote Sen"],
        ),
        ("It was [inaudible] good for us.", "good for us", ["before: It was [inaudible]"]),
        ("No, it works fine.", "it works fine", ["before: No"]),
        ("So few people came along.", "few people came along", ["before: So"]),
        ("It was rather unhelp to us.", "It was rather un…", ["after: unhelp to us"]),
        ("Yeah, right, the dam is safe.", "the dam is safe", ["before: right"]),
        # The allow-list.
        ("And so, um, the the plan works.", "The plan works.", []),
        ("Yeah, but I I think it, uh, works, you know.", "I think it works", []),
        ("Well, it is, like, really good.", "It is really good", []),
        ("It works... Then we ship it.", "Then we ship it.", []),
        (
            "The engine is not running well. Well, the sails are fine.",
            "Well, the sails are fine.",
            [],
        ),
        ("It cost two trillion dollars.", "It cost $2 trillion", []),
    ],
)
def test_caveats(heard, quoted, expected):
    assert caveats(heard, quoted) == expected


def test_an_english_hesitation_is_a_word_elsewhere():
    german = Transcript([Segment(None, None, "Guten Tag. Er kommt morgen um zehn nach Hause.")])
    assert caveats(german, "kommt morgen zehn nach Hause") == ["before: Er", "dropped: um"]


def test_edges_cannot_be_judged_without_punctuation():
    captions = Transcript([Segment(None, None, "some say the bridge will fall but it stands")])
    assert caveats(captions, "the bridge will fall") == ["unpunctuated: "]


def test_a_sentence_runs_on_across_an_interjection():
    turns = [("A", "Hello. Only fools claim"), ("B", "Right."), ("A", "the data is fake.")]
    talk = Transcript([Segment(label, None, words) for label, words in turns])
    assert caveats(talk, "the data is fake") == ["before: Only fools claim"]
    assert caveats(talk, "Only fools claim") == ["after: the data is fake"]
    assert caveats(talk, "Only fools claim the data is fake") == []


@pytest.mark.parametrize(
    ("heard", "quoted"),
    [
        ("This is a reason why it failed.", "This is the reason why it failed"),
        ("A reason for it is cost.", "The reason for it is cost"),
        ("It was, um, the best answer there.", "It was an best answer there"),
    ],
)
def test_one_article_for_another_differs(heard, quoted):
    finding = check(spoken(heard), quoted)
    assert (finding.quotation, len(finding.differences)) == ("differs", 1)


WORDS = st.lists(
    st.sampled_from("rain ships die Brücke que sobe мост стоит a like the".split()),
    min_size=3,
    max_size=9,
)


@given(WORDS, st.data())
def test_any_cut_within_a_sentence_is_remarked_on(words, data):
    words = [
        word if word in ("a", "like", "the") else word + "x" * at for at, word in enumerate(words)
    ]
    words = ["Zebras", *dict.fromkeys(words), "yonder"]
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    finding = check(spoken(" ".join(words) + "."), " ".join(words[start:end]))
    whole = (start, end) == (0, len(words))
    assert (finding.quotation == "verbatim" and not finding.caveats) == whole
    if finding.quotation == "verbatim":
        assert " ".join(words) in "".join(piece.text for piece in finding.surroundings)
