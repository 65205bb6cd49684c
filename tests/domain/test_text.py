import re

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.filters import Filter, Place, Sort
from bot.domain.statements import Kind, Status
from bot.domain.text import fingerprint, indexed_words, search_terms, shorten
from bot.ui.text import clip, escape, pieces, width

some_text = st.none() | st.text(min_size=1)
rating = st.none() | st.integers(1, 5)


@given(
    st.builds(
        Filter,
        *(st.sampled_from(Place), st.sampled_from(Sort), rating, rating),
        *(st.none() | st.sampled_from(Kind), st.none() | st.sampled_from(Status)),
        *(some_text, some_text, some_text),
    )
)
def test_a_filter_survives_its_button(wanted):
    assert Filter.decode(wanted.encode()) == wanted


def test_the_encoding_in_posted_buttons_is_fixed():
    wanted = Filter(Place.LEDGER, Sort.OLDEST, 1, 5, Kind.OPINION, Status.VOID, "A|B", "S", "100%")
    assert Filter.decode("ledger|oldest|1|5|opinion|void|A%7CB|S|100%25") == wanted


@given(st.text())
def test_any_text_finds_itself(text):
    assert set(search_terms(text)) <= set(indexed_words(text).split(" "))


@given(st.from_regex(r"[a-z]{1,8}( [a-z]{1,8}){0,5}", fullmatch=True))
def test_repeats_ignore_case_spacing_and_punctuation(words):
    assert (
        fingerprint(words)
        == fingerprint(f"“{words.upper().replace(' ', ',  ')}!”")
        != fingerprint(f"{words} not")
    )


def test_a_decimal_point_is_not_punctuation():
    assert fingerprint("It is 1.5 times") != fingerprint("It is 15 times")


@given(st.text("ab \n#*_-1.[]()<>@:\\`😀"), st.integers(10, 60))
def test_escaping_and_cutting_lose_nothing_and_fit(text, limit):
    assert re.sub(r"\\(.)", r"\1", escape(text)) == text
    assert width(clip(text, limit)) <= limit
    assert "".join("".join(pieces(text, limit)).split()) == "".join(text.split())


def test_a_cut_ends_on_a_whole_word():
    assert [shorten("one two three four", limit) for limit in (18, 14, 13)] == [
        "one two three four",
        "one two three…",
        "one two…",
    ]
