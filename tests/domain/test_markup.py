import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain import markup
from bot.ui import rich
from bot.ui.text import room_for
from bot.web.templating import rich as as_html

BITS = [
    "**",
    "*",
    "_",
    "~~",
    " ",
    "\n",
    "a",
    "long " * 60,
    "<:e1:5>",
    "[x](https://e.org)",
    "# ",
    "\\.",
]
filler = st.lists(st.sampled_from(BITS), max_size=8).map("".join)


@pytest.mark.parametrize(
    ("said", "shown", "plain"),
    [
        ("a **b _c_** ||d||", "a **b *c*** ||d||", "a b c [spoiler]"),
        ("<:wave:12> <t:0:D> <#3>", "<:wave:12> <t:0:D> <#3>", ":wave: 1 January 1970 #channel"),
        (
            "2 * 3 * 4 snake_case_name",
            r"2 \* 3 \* 4 snake\_case\_name",
            "2 * 3 * 4 snake_case_name",
        ),
        (r"\*a\* `||b||`", r"\*a\* \`\|\|b\|\|\`", "*a* `||b||`"),
        (r"||a :\||", r"||a :\\||", "[spoiler]"),
        ("# [a](b) @everyone", r"\# \[a\](b) \@everyone", "# [a](b) @everyone"),
    ],
)
def test_what_is_kept_and_what_is_inert(said, shown, plain):
    assert (rich.line(said), markup.plain(said)) == (shown, plain)


@given(filler, filler, filler, st.integers(10, 400))
def test_a_spoiler_is_never_in_the_open(before, inside, after, limit):
    said = f"{before} ||{inside} butler|| {after}"
    drawn = [rich.line(said, limit), rich.line(said, limit, in_bold=True), *rich.blocks(said)]
    assert room_for(drawn[0]) <= limit
    lines = [markup.masked(line) for text in drawn for line in text.split("\n")]
    assert "butler" not in "".join([*lines, markup.plain(said), as_html(said, limit)])
    assert re.search(r"\|\|.*butler.*\|\|", "".join(drawn[2:]))


@given(st.text(st.sampled_from("*_|~`<>@:\\/ht1 ps"), max_size=30))
def test_literal_text_reads_back_as_itself(text):
    assert markup.plain(markup.literal(text)) == text
