"""Text is taken only if it is a list of quotes, and each quote whole."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import Refusal
from bot.formats import typed
from tests.formats.test_readers import TODAY, read, statements

ROPE, TEA = "Measure the rope before you cut it.", "Tea beats coffee."


def pairs(content):
    return [(" ".join(one.quote.split()), one.speaker) for one in statements(content)]


@pytest.mark.parametrize(
    ("content", "found"),
    [
        (Path(typed.__file__).read_text(), "source code"),
        (
            "%\n% A paper\n%\n\\documentclass{article}\n\\begin{document}\nHello there.\n",
            "source code",
        ),
        (
            "2027-01-04 10:00:01 - app - Started Up\n2027-01-04 10:00:02 - app - Shut Down\n",
            "a log",
        ),
        ("INFO: Starting the server now\nERROR: The disk is full again\n", "a log"),
        ('[server]\nname = "Tea beats coffee"\nport = 80\n', "settings"),
        ("name: my-app\nservices:\n  web:\n    image: nginx\n", "settings"),
        ("title: My blog about boats\ndescription: Notes from the pier\n", "settings"),
        ("Ana: Is it open?\nBo: Yes, since May.\nAna: And the pier?\nBo: Closed.\n", "transcript"),
        ("1\n00:00:01,000 --> 00:00:02,000\nTea beats coffee.\n", "transcript"),
        ('{"text": "a b", "segments": [{"start": 0, "end": 1, "text": "a b"}]}', "transcript"),
        ("start,end,text\n0,1,we think that\n", "transcript"),
        ("The pier shut in May.\nIt was old.\nBut some miss it.\nThey swim now.\n", "running text"),
        ("The pier was built in a year of storms, and rebuilt twice. " * 8, "running text"),
        (
            "**Ana**\n\nThe pier is old, and so am I.\n\n**Bo**\n\nSo it is.\n\n" * 5,
            "running text|no quote",
        ),
        ("milk\neggs\nbread\n", "no quote marks"),
        ('["a.js", "lib/b.js"]', "no records"),
    ],
    ids=range(16),
)
def test_what_is_no_list_of_quotes_is_refused_by_name(content, found):
    with pytest.raises(Refusal, match=f"({found}).*I read CSV"):
        read(content)


def test_bare_sayings_are_a_list():
    sayings = [ROPE, TEA, "Remember: naps are free", "Never trust a calm sea, or a quiet cat"]
    for gap in ("\n", "\n\n"):
        assert pairs(gap.join(sayings)) == [(one, None) for one in sayings]


def test_a_name_above_its_quotes_is_not_given_to_the_one_before():
    assert pairs("**Ana**\n\n> One\n\n**Bo**\n\n> Two\n") == [("One", None), ("Two", None)]


def test_words_that_may_be_half_a_quote_are_skipped():
    assert pairs(f"One - Ana\nTwo - Bo\n{ROPE}\n{TEA} - Cy\n") == [("One", "Ana"), ("Two", "Bo")]


def test_a_quote_that_is_never_closed_is_skipped_whole():
    reading = read('"One" - Ana\n\n"It began\nand went on\n\n> Two\nBo\n')
    assert [entry.statement.quote for entry in reading.entries] == ["One", "Two"]
    assert [skip.row for skip in reading.skips] == ["line 3"]


@pytest.mark.parametrize(
    ("credit", "speaker", "note"),
    [
        ("@Cy about a printer", "Cy", "about a printer"),
        ("@big bo yelling at a printer", "big bo", "yelling at a printer"),
        ("<@5> to a printer", "big bo", "to a printer"),
        ("Ana Ruiz on being late", "Ana Ruiz", "on being late"),
        ("guy at the bar", "guy at the bar", None),
        ("Joan of Arc", "Joan of Arc", None),
        ("**Bo Lind, Jr.**, *Low Tide* (2020)", "Bo Lind, Jr.", "Low Tide (2020)"),
    ],
)
def test_what_follows_a_name_is_no_part_of_it(credit, speaker, note):
    one = typed.parse(f'"Why" - {credit}', TODAY, {5: ("big bo", 5), "big bo": ("big bo", 5)})
    assert (one.speaker, one.note) == (speaker, note)


STYLES = [
    lambda text, name: f'"{text}" - {name}',
    lambda text, name: f"“{text}”\n— {name}",
    lambda text, name: f"{text}\n    -- {name}",
    lambda text, name: f"{text} ~{name}",
    lambda text, name: f"{name}: {text}",
    lambda text, name: f'- "{text}" ({name})',
    lambda text, name: textwrap.indent(f"{text}\n— {name}", "> "),
    lambda text, name: textwrap.indent(text, "> ") + f"\n>\n> _{name}_",
    lambda text, name: f"> {text}\n\n— {name}",
]
SENTENCES = [ROPE, TEA, "I told Ana that the tide, like Bo, is late.", "Who moved my boat?"]


@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=5), st.sampled_from(STYLES)
        ),
        min_size=2,
        max_size=5,
    ),
    st.integers(25, 90),
)
def test_a_wrapped_quote_is_read_whole_in_any_style(entries, width):
    names = ["Ana Ruiz", "Bo Lind", "Cy Park", "Di Moss", "Ed Voss"]
    wanted = [(" ".join(words), name) for (words, _), name in zip(entries, names, strict=False)]
    written = [
        style(textwrap.fill(words, width), name)
        for (words, name), (_, style) in zip(wanted, entries, strict=True)
    ]
    assert pairs("\n\n".join(written)) == wanted
