import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.actions.starter import COLLECTION
from bot.checks.finding import check
from bot.checks.reading import read_transcript
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.transcripts import Segment
from tests.checks.tampering import KINDS, tamperings


def spoken(text):
    return Transcript([Segment(None, None, f"Welcome along. {text} Goodbye now.")])


TALK = Transcript(
    read_transcript(
        b"""Nathan Lambert 0:05
First things first. The weights are open and the data
Ana Ruiz 0:09
Right, of course.
Nathan Lambert 0:10
is open too. That is the plan. We ship on Friday.
Ana Ruiz 1:00
And after that we all take a long holiday by the sea, far from any screen.
SPEAKER_3 2:00
Nobody asked me about the holiday budget this year.
Ana Stone 3:00
We ship on Friday."""
    )
)


@pytest.mark.parametrize(
    ("heard", "quoted"),
    [
        ("So, um, it's like, you know, the BEST model.", "It is the best model"),
        ("I mean, yeah, we shipped it.", "And we, like, shipped it."),
        (
            "I I think that that th- the plan we have, we have works.",
            "I think that the plan we have works",
        ),
        (
            "We don't think they'll ship, and I can't say.",
            "We do not think they will ship, and I cannot say",
        ),
        ("Then open AI shipped O-one and chat GPT.", "Then OpenAI shipped o1 and ChatGPT"),
        (
            "It has seventy billion weights and 1.5 million users.",
            "It has 70 billion weights and 1,500,000 users",
        ),
        ("It cost a hundred and five dollars in twenty twenty-four.", "It cost $105 in 2024"),
        ("It rose three point five percent on the twenty-first.", "It rose 3.5% on the 21st"),
        ("It works well for most people in practice.", "It works well … in practice."),
        ("It works. Some do not agree. We ship it anyway.", "It works. [...] We ship it anyway."),
        ("It keeps going and it still works.", "It keeps going and it st…"),
        ("It did not start well, but it works now.", "it works now"),
        ("No, it works fine.", "it works fine"),
        ("I don't I don't think it is good.", "I don't think it is good"),
        ("It's not, it's not good.", "It's not good"),
        ("Well I-I th-think it works.", "I think it works"),
        ("We run a non-profit lab.", "We run a nonprofit lab"),
        ("It took 10k steps in the 1990s.", "It took ten thousand steps in the nineteen nineties"),
        ("No, it works fine.", "no it works fine"),
        ("Yeah.", "Yeah"),
        ("Мы выпустим модель завтра утром.", "мы выпустим МОДЕЛЬ завтра"),
        ("我们明天发布这个模型。", "明天发布这个模型"),
        ("यह मॉडल कल जारी होगा।", "मॉडल कल जारी होगा"),
    ],
)
def test_what_is_forgiven(heard, quoted):
    assert check(spoken(heard), quoted).quotation == "verbatim"


@pytest.mark.parametrize(
    ("heard", "quoted"),
    [
        ("We saw that 80 failed on the first run.", "We saw that 8 failed on the first run"),
        ("We saw it grow 1.5 times last year.", "We saw it grow 15 times last year"),
        ("We saw it reach -5 degrees last year.", "We saw it reach 5 degrees last year"),
        ("We will need seventy five of them.", "We will need seventy"),
        ("We think it is a 50 50 call today.", "We think it is a 50 call today"),
        ("We will count to 80 on this.", "We will count to 8…"),
        ("We really do prefer GPT-4.", "We really do prefer GPT"),
        ("We write all of it in C++ now.", "We write all of it in C now"),
        ("I do not think that it works in practice.", "it works in practice"),
        ("I don't, um, think it works well.", "think it works well"),
        ("It is really not very good at maths.", "It is really … good at maths"),
        ("I am sure that we can't.", "I am sure that we can"),
        ("I am sure that they aren't.", "I am sure that they are…"),
        ("I am sure it is, um, not so.", "I am sure it is"),
        ("It is non-linear in most cases.", "linear in most cases"),
        ("The answer is now here for all to see.", "The answer is nowhere for all to see"),
        ("This is a typical result for us.", "This is atypical result for us"),
        ("They said we're going to win it.", "They said were going to win it"),
        ("We have a few good options left.", "We have few good options left"),
        ("Those people look like experts to me.", "Those people look experts to me"),
        ("We choose plan A over the rest.", "We choose plan over the rest"),
        ("So maybe it works for most users.", "So it works for most users"),
        (
            "They are deep into initial designs. And, yeah.",
            "They are deep into initial. And, yeah.",
        ),
        ("I would not say that U.S. labs are winning the race.", "labs are winning the race"),
        ("We will not, under any circumstances whatsoever, sell user data.", "sell user data"),
        ("I think it is definitely not safe.", "I think it is"),
        ("No, models are safe to use.", "No models are safe to use"),
        ("We went to the ER doctor at once.", "We went to the doctor at once"),
        ("You should re-read the whole paper.", "You should read the whole paper"),
        ("It is kind of broken for most users.", "It is broken for most users"),
        ("We tried it. That was last year. It worked fine.", "We tried it. It worked fine."),
        ("We tried it hard. It worked very well.", "It worked very well. We tried it hard."),
        ("We tried it [inaudible] and it worked.", "We tried it and it worked"),
        ("我们明天不发布这个模型。", "我们明天发布这个模型"),
        ("Ich glaube nicht an diese neue Methode.", "an diese neue Methode"),
    ],
)
def test_what_is_never_verbatim(heard, quoted):
    assert check(spoken(heard), quoted).quotation != "verbatim"


def test_differences_position_and_passage():
    finding = check(TALK, "after that we all take a short holiday by the sea")
    assert (finding.quotation, finding.at_seconds) == ("differs", 60)
    assert finding.differences == (("short", "long"),)
    assert (
        check(TALK, "That is the plan").passage
        == "is open too. That is the plan. We ship on Friday."
    )
    assert check(TALK, "Penguins migrate across the frozen plateau").quotation == "not-found"
    with pytest.raises(Refusal):
        check(TALK, "…!")


@pytest.mark.parametrize(
    ("quoted", "named", "attribution", "speaker", "passed"),
    [
        ("the data is open too", "Nathan Lambert", "confirmed", "Nathan Lambert", True),
        ("That is the plan", "lambert", "confirmed", "Nathan Lambert", True),
        ("That is the plan", "Nathan Smith", "other-speaker", "Nathan Lambert", False),
        ("That is the plan", None, None, "Nathan Lambert", True),
        ("a long holiday", "Ana", "other-speaker", "Ana Ruiz", False),
        ("We ship on Friday", "Ana Stone", "confirmed", "Ana Stone", True),
        (
            "We ship on Friday. And after that",
            "Nathan",
            "other-speaker",
            "Nathan Lambert and Ana Ruiz",
            False,
        ),
        ("the holiday budget this year", "Ana Ruiz", "unlabelled", "SPEAKER_3", False),
    ],
)
def test_attribution(quoted, named, attribution, speaker, passed):
    finding = check(TALK, quoted, named)
    assert (finding.attribution, finding.speaker, finding.passed) == (attribution, speaker, passed)


def test_the_speakers_own_short_turn_is_no_interjection():
    turns = [("A", "I will"), ("B", "Yeah."), ("A", "not"), ("B", "Yeah."), ("A", "go there again")]
    talk = Transcript([Segment(label, None, words) for label, words in turns])
    assert check(talk, "I will not go there again", "A").quotation == "verbatim"
    assert check(talk, "I will go there again", "A").quotation != "verbatim"


def test_no_tampering_of_the_starter_quotes_is_verbatim():
    rng = random.Random(1)
    quotes = [
        one.quote.rpartition(" ")[0] + "." if "…" in one.quote else one.quote for one in COLLECTION
    ]
    quotes = [quote for quote in quotes if "..." not in quote and "…" not in quote]
    talk = Transcript([Segment(None, None, f"{quote}. Next topic.") for quote in quotes])
    tried = set()
    for quote in quotes:
        assert check(talk, quote).quotation == "verbatim"
        for kind, changed in tamperings(quote, rng):
            tried.add(kind)
            assert check(talk, changed).quotation != "verbatim", (kind, changed)
    assert tried == set(KINDS)


@given(
    st.lists(
        st.sampled_from(
            "um like not no a the I we it's don't one two 5 $ % … , . - you know mean é 真".split()
        ),
        min_size=1,
    )
)
def test_any_text_is_verbatim_against_itself_or_refused(words):
    text = " ".join(words)
    try:
        finding = check(Transcript([Segment(None, None, text)]), text)
    except Refusal:
        assert set(words) <= set("… , . -".split())
    else:
        assert finding.quotation == "verbatim" or "…" in text or ". . ." in text


def test_a_quote_with_endless_readings_is_given_up_on():
    assert check(spoken("we go on " * 3000), "we … " * 60 + "zebra").quotation != "verbatim"
