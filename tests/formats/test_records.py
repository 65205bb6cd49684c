"""Lists of records, and other programs' exports."""

import csv
import json
from datetime import date, datetime
from io import BytesIO, StringIO
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bot.domain.errors import Refusal
from bot.domain.files import decode
from bot.formats.choosing import NoQuoteColumn
from bot.formats.reading import read_file
from tests.formats.test_readers import TODAY, read, statements, workbook
from tests.formats.test_typed_lists import ROPE, TEA

INPUTS = Path(__file__).parent / "inputs"
PIER = "The pier closes within two winters"


@pytest.mark.parametrize(
    ("name", "fields", "wanted"),
    [
        ("list.yml", "quote speaker", [(ROPE, "Ana Ruiz"), (TEA, "Bo Lind")]),
        ("credit-inside-block.md", "quote speaker", [(ROPE, "Ana Ruiz"), (TEA, "Bo Lind")]),
        (
            "kindle.txt",
            "quote speaker source said",
            [
                (ROPE, "Ana Ruiz", "Harbour Days: A Memoir", None),
                (TEA, "Bo Lind", "Low Tide", None),
            ],
        ),
        (
            "two-line-quote.txt",
            "quote speaker",
            [
                ("Tea beats coffee", "Bo Lind"),
                ("The tide comes in at noon\n„and leaves“ before the moon", "Ana Ruiz"),
                (ROPE, "Cy Park"),
                ("Naps are free", "Bo Lind"),
            ],
        ),
        (
            "goodreads.csv",
            "quote source",
            [("Measure the rope\nbefore you cut it.", "Harbour Days")],
        ),
        ("prediction-column.csv", "quote kind due", [(PIER, "prediction", date(2028, 3, 1))]),
        ("predictionbook.json", "quote due verdict", [(PIER, date(2022, 3, 1), "did-not-hold")]),
        ("utf8-read-as-1252.json", "speaker", [("疗颗侧酱疗颗侧酱",), ("Bo Lind",)]),
    ],
)
def test_files_that_people_bring(name, fields, wanted):
    found = statements((INPUTS / name).read_bytes())
    assert [tuple(getattr(one, field) for field in fields.split()) for one in found] == wanted


@given(
    st.lists(
        st.sampled_from(["Zoë", "“Tea”", " ", "€5", "疗颗", "Иван", "😀", "a", "\n"]), min_size=1
    )
)
def test_text_survives_each_encoding(words):
    text = "".join(words)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        data = text.encode(encoding, errors="replace")
        assert decode(data) == data.decode(encoding)


WORDS = st.lists(
    st.sampled_from(["NO", "tea:", "#1", '"so"', "é,", "a\nb", "- x", "*y*"]), min_size=1
)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["Ana", "NO", None])), min_size=1), st.booleans())
def test_records_read_the_same_from_yaml_json_and_tables(rows, named):
    key, chosen = ("text", None) if named else ("en", {"quote": "en"})
    records = [{key: " ".join(words), "author": who, "date": "2020-03-01"} for words, who in rows]
    table = StringIO()
    csv.writer(table).writerows([list(records[0]), *(one.values() for one in records)])
    for text in (
        json.dumps(records),
        yaml.dump(records),
        yaml.dump({"all": records}),
        table.getvalue(),
    ):
        found = [one.statement for one in read_file(text.encode(), TODAY, chosen=chosen).entries]
        assert [(one.quote, one.speaker, one.said) for one in found] == [
            (one[key], one["author"], date(2020, 3, 1)) for one in records
        ]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (f"Sprüche\nZitat;Wer\n{TEA};Bo\n{ROPE};Ana\n".encode(), "Zitat"),
        (f"{TEA},Bo\n{ROPE},Ana\n".encode(), "column 1"),
        (f"- en: {TEA}\n  wer: Bo\n- en: {ROPE}\n  wer: Ana\n".encode(), "en"),
        (workbook(["Zitat", "Wer"], [TEA, "Bo"], [ROPE, "Ana"]), "Zitat"),
    ],
    ids=range(4),
)
def test_unknown_columns_are_offered_and_can_be_chosen(content, name):
    with pytest.raises(NoQuoteColumn) as refused:
        read(content)
    assert refused.value.columns[0] == (name, TEA)
    reading = read_file(content, TODAY, chosen={"quote": name})
    assert [entry.statement.quote for entry in reading.entries] == [TEA, ROPE]
    with pytest.raises(Refusal, match=f"no column “nope”. Choose from: {name}"):
        read_file(content, TODAY, chosen={"quote": name, "speaker": "nope"})


def test_yaml_that_would_lose_a_quote_is_refused():
    with pytest.raises(Refusal, match="repeats “quote” at line 3"):
        read("quote: One\nauthor: Ana\nquote: Two\nauthor: Bo\n")
    with pytest.raises(Refusal, match="broken at line 1"):
        read("- quote: One: two\n  author: Ana\n")


def test_kindle_gives_only_whole_highlights():
    clippings = [
        ("Ihre Markierung bei Position 5-5 | Hinzugefügt am 2. März 2026", "Measure the"),
        ("Ihre Markierung bei Position 5-6 | Hinzugefügt am 2. März 2026", ROPE),
        ("Votre note sur la page 4 | emplacement 6 | Ajouté le 2 mars 2026", "Buy rope"),
        ("位置No. 7のブックマーク |作成日: 2026年3月2日", ""),
        ("Zakreślenie 8-9 | Dodano 2 marca 2026", TEA),
        (
            "Your Highlight at 10-11 | Added on 2 March 2026",
            "It <You have reached the clipping limit>",
        ),
    ]
    reading = read(
        "".join(f"Tides (2) (Ruiz, Ana;Lind, Bo)\n- {a}\n\n{b}\n==========\n" for a, b in clippings)
    )
    assert [
        (one.statement.quote, one.statement.speaker, one.statement.source)
        for one in reading.entries
    ] == [(words, "Ana Ruiz and Bo Lind", "Tides (2)") for words in (ROPE, TEA)]
    for skip, reason in zip(
        reading.skips, ["longer", "own note", "bookmark", "limit"], strict=True
    ):
        assert reason in skip.reason


def test_readwise():
    [one] = statements(
        "Highlight,Book Title,Book Author,Note,Highlighted at\n"
        f"{TEA},Low Tide,Bo Lind,So true,2024-06-01 10:00:00+00:00\nChapter 2,Low Tide,Bo Lind,.h1,\n"
    )
    assert (one.speaker, one.source, one.note, one.said) == ("Bo Lind", "Low Tide", "So true", None)
    assert one.created_at.date() == date(2024, 6, 1)


def test_predictionbook_judges_the_odds_given_in_time():
    [record] = json.loads((INPUTS / "predictionbook.json").read_text())
    responses = [
        {"user": "bolind", "time": time, "actions": {"credence": odds}}
        for time, odds in (("2020-01-07", 20), ("2023-01-01", 99))
    ]
    judged, unjudged = statements(
        json.dumps([record | {"responses": responses}, record | {"outcome": None}])
    )
    assert (judged.verdict, judged.headline, unjudged.verdict) == (
        "held-up",
        "Expected no: gave it 20%",
        None,
    )


def test_cells_as_people_fill_them():
    reading = read(
        "quote,speaker,timestamp,link,said,due\nA,Ana,51:20,youtu.be/x,31/12/68,31/12/70\nB,Bo,,,2030-01-01,\n"
    )
    [one] = [entry.statement for entry in reading.entries]
    assert (one.at_seconds, one.link, one.said.year, one.due.year) == (
        3080,
        "https://youtu.be/x",
        1968,
        2070,
    )
    assert "in the future" in reading.skips[0].reason


@pytest.mark.parametrize(
    "content",
    [
        lambda: 'quote,speaker\n"' + "a line of one cell\n" * 9999 + '",Ana\nWhole,Bo\n',
        lambda: 'quote,speaker\n"He said "hi" and\nthen left",Ana\nWhole,Bo\n',
        lambda: 'k:\n- txt: \'{"title": "Hi", "color": 5}\'\n- txt: Whole\n',
    ],
)
def test_what_cannot_be_read_whole_is_one_skip(content):
    reading = read(content())
    assert ([entry.statement.quote for entry in reading.entries], len(reading.skips)) == (
        ["Whole"],
        1,
    )


def test_a_workbook_is_read_as_it_is_shown():
    book, saved = Workbook(), BytesIO()
    sheet = book.active
    for row in (
        ["quote", "speaker", "due", "link"],
        ["A", "Ana", datetime(2027, 3, 1), "video"],
        ["B"],
        ["C", "#N/A"],
        ["Hidden"],
    ):
        sheet.append(row)
    sheet["C2"].number_format, sheet["D2"].hyperlink = "mmm-yy", "https://example.org/a?b=1&c=2"
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[5].hidden = True
    drafts = book.create_sheet("Drafts")
    drafts["A1"], drafts["A2"], drafts.sheet_state = "quote", "Secret", "hidden"
    book.save(saved)
    reading = read(saved.getvalue())
    assert [
        (one.quote, one.speaker, one.due, one.link) for one in statements(saved.getvalue())
    ] == [
        ("A", "Ana", date(2027, 3, 31), "https://example.org/a?b=1&c=2"),
        ("B", "Ana", None, None),
        ("C", None, None, None),
    ]
    assert "hidden" in reading.skips[0].reason
    assert reading.remarks == ["The sheet “Drafts” is hidden, and left out."]
