import random
from datetime import date

import pytest

from bot.checks.caveats import Cut
from bot.checks.finding import check
from bot.checks.transcript import Transcript
from bot.domain.statements import Kind, Statement, tidied
from bot.domain.transcripts import Segment
from bot.proposing.proposals import Request
from bot.proposing.rules import NOT_ENGLISH, UNDATED, propose
from bot.proposing.sentences import joined, sentences_of

SAID = date(2026, 3, 10)
FERRY = "I predict that the harbour ferry will run on batteries by 2030."
TOLLS = "I think bridge tolls will double within two years."
TRAMS = "Modern trams are much cheaper than diesel buses."


def transcript_of(*turns):
    """A turn is Ana's words, or a label and words."""
    pairs = [("Ana Ruiz", one) if isinstance(one, str) else one for one in turns]
    return Transcript([Segment(label, 10.0 * n, text) for n, (label, text) in enumerate(pairs)])


def proposals(*turns, said=SAID, **asked):
    return propose(transcript_of(*turns), Request(said, **asked)).best_first


def quotes(*turns, **asked):
    return [one.quote for one in proposals(*turns, **asked)]


@pytest.mark.parametrize(
    ("text", "kind", "certainty"),
    [
        ("I could be wrong, but city rents will fall by 2030.", "prediction", 1),
        ("City rents will probably fall by 2030.", "prediction", 2),
        ("I think city rents will never fall below wages.", "prediction", 3),
        ("City rents will fall by May 2030.", "prediction", 4),
        ("City rents will definitely fall by 2030.", "prediction", 5),
        ("In ten years, nobody in the city owns a private car.", "prediction", 4),
        (TRAMS, "assertion", 4),
        ("I think city councils should ban the diesel bus.", "opinion", 3),
        ("City rents would be lower than wages if the council built flats.", "what-if", 4),
    ],
)
def test_kind_and_certainty(text, kind, certainty):
    [one] = proposals(text)
    assert (one.quote, one.kind, one.certainty) == (text, kind, certainty)
    assert (one.debate, one.headline, one.model_labelled) == (None, None, False)


@pytest.mark.parametrize(
    "text",
    [
        "Bridge tolls will double within two years?",
        "Do you think that bridge tolls will double within two years.",
        f"This episode is sponsored by Tollco. {TOLLS}",
        f"{TRAMS} Use the code TRAM at checkout.",
        "Welcome back, I think harbour ferries will be the big story next year.",
        "The mayor says that bridge tolls will double within two years.",
        "She wrote a book on it. Bridge tolls will double.",
        "Last year I predicted that bridge tolls will double by 2030.",
        "I'll get to why bridge tolls will double within two years.",
        "I think it will double within two years.",
        "My prediction for next year is about harbour ferries.",
        "The blue lever will open the cabin door.",
    ],
)
def test_what_is_not_proposed(text):
    assert quotes(text) == []


def test_a_neighbour_is_taken_in_only_to_name_the_subject_and_only_from_the_same_turn():
    subject, claim = "The city runs a harbour ferry.", "I predict that it will close by 2030."
    assert quotes(f"We had lunch. {subject} {claim} It rained.") == [f"{subject} {claim}"]
    assert quotes(f"{subject} {TOLLS} It rained.") == [TOLLS]
    assert quotes(("Bo Lind", subject), claim) == []


def test_each_part_of_a_request_is_honoured():
    talk = (f"{TRAMS} {TOLLS}", ("SPEAKER_1", FERRY), ("Bo Lind", TOLLS))
    assert sorted(quotes(*talk)) == sorted([FERRY, TOLLS, TRAMS])
    assert quotes(*talk, count=2) == quotes(*talk)[:2] and TRAMS not in quotes(*talk, count=2)
    assert quotes(*talk, kind=Kind.ASSERTION) == [TRAMS]
    assert quotes(*talk, taken=[TRAMS, "bridge tolls will double", "?!"]) == [FERRY]
    [one] = proposals(*talk, taken=[TRAMS, TOLLS], names={"SPEAKER_1": "Cy Okafor"})
    assert (one.speaker, one.at_seconds) == ("Cy Okafor", 10)


@pytest.mark.parametrize("label", [None, "SPEAKER_1", "Host", "Ana and Bo", "Both"])
def test_a_label_that_is_not_one_person_gives_no_speaker(label):
    assert [one.speaker for one in proposals((label, FERRY))] == [None]


def test_remarks():
    german = "Ich will, dass die Fähre in zwei Jahren mit Batterien fährt. Das ist so am besten."
    found = propose(transcript_of(german), Request(SAID))
    assert (found.best_first, found.remarks) == ([], [NOT_ENGLISH])
    assert propose(transcript_of(TOLLS), Request()).remarks == [UNDATED]
    assert propose(transcript_of(FERRY), Request()).remarks == []


def test_captions_without_punctuation_are_cut_at_pauses_and_keep_their_caveat():
    chat = "we walked along the quay and had a look at the boats that were there"
    claim = "i think bridge tolls will double within two years"
    cues = [(0, chat), (4, chat), (14, claim), (24, chat), (28, chat)]
    transcript = Transcript([Segment(None, at, text) for at, text in cues])
    [one] = propose(transcript, Request(SAID)).best_first
    assert (one.quote, one.at_seconds, one.due) == (claim, 14, date(2028, 3, 10))
    assert {caveat.kind for caveat in check(transcript, one.quote).caveats} == {Cut.UNPUNCTUATED}


def random_turn(rng):
    def sentence():
        text = " ".join(
            rng.choice(choices)
            for choices in (
                ["", "I think", "um, you know,", "I don't think", "My bet is that", "She says"],
                ["it", "Dr. Lind's ferry", "bridge tolls", "the the tram", "city rents", "oysters"],
                ["will double", "will not survive", "are worse than barges", "sank", "should go"],
                ["", "", "by 2031", "in 3 years", "[inaudible]", "and on the quay " * 19],
            )
        )
        text = " ".join(text.split())
        return rng.choice([text[0].upper()] * 5 + [text[0]]) + text[1:] + rng.choice("....?,…")

    label = rng.choice(["Ana Ruiz", "Bo Lind", "SPEAKER_2", None])
    return label, " ".join(sentence() for _ in range(rng.randint(1, 4)))


def test_any_proposal_is_verbatim_short_and_from_one_turn():
    rng, seen = random.Random(1), 0
    for _ in range(12):
        transcript = transcript_of(*(random_turn(rng) for _ in range(12)))
        sentences, used = sentences_of(transcript), []
        found = propose(transcript, Request(SAID, count=40)).best_first
        for one in found:
            run = [sentences[n] for n in one.sentences]
            finding = check(transcript, one.quote, one.speaker)
            assert finding.passed and not finding.caveats and not finding.is_stitched
            assert one.quote == joined(transcript, run) and len({s.turn for s in run}) == 1
            assert len(one.quote.split()) <= 80 and "?" not in one.quote
            assert one.due is None or (one.due > SAID and one.kind is Kind.PREDICTION)
            tidied(Statement(quote=one.quote, kind=one.kind, certainty=one.certainty, due=one.due))
            used += one.sentences
        assert len(used) == len(set(used)) and len(found) == len({one.quote for one in found})
        seen += len(found)
    assert seen > 30
