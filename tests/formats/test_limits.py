"""A file past a limit is refused before its rows are built."""

import gzip
import tracemalloc

import pytest
from openpyxl import Workbook

from bot.domain.errors import Refusal
from bot.domain.files import TooLarge
from bot.formats import entries, sizes, tables, upload
from tests.formats.test_readers import read, statements


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    for module in (entries, tables, upload):
        monkeypatch.setattr(module, "MOST_ROWS", 100)
    for limit in ("MOST_LINES", "MOST_CELLS", "MOST_JSON_VALUES"):
        monkeypatch.setattr(sizes, limit, 40_000)
    monkeypatch.setattr(tables, "_ROOM_FOR_HEADERS", 10)


@pytest.mark.parametrize(
    ("opening", "unit", "times", "things"),
    [
        ("quote\n", "ab\n", 300_000, "lines"),
        ("quote,speaker\n", "ab,", 300_000, "cells"),
        ("[", "{},", 300_000, "values"),
        ("// mine\n[", "[[[]]],", 30_000, "values"),
        ("quote,speaker\n", "Tea beats coffee,Bo\n", 30_000, "rows"),
        ("", '{"quote": "Tea beats coffee"}\n', 30_000, "rows"),
        ("", "- quote: Tea beats coffee\n", 30_000, "rows"),
        ("", '"Tea beats coffee" - Bo\n', 30_000, "rows"),
    ],
)
def test_refusing_takes_little_more_memory_than_the_text(monkeypatch, opening, unit, times, things):
    monkeypatch.setattr(upload, "LARGEST_UNPACKED", 1_000_000)
    packed = gzip.compress((opening + unit * times).encode())
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match=f"more than [0-9,]+ {things}"):
            read(packed)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_workbooks_sheets_share_the_limit(tmp_path):
    book = Workbook()
    for title in "ab":
        sheet = book.create_sheet(title)
        for cell in ["quote", *["Tea"] * 60]:
            sheet.append([cell])
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(TooLarge, match="rows"):
        tables.from_workbook((tmp_path / "book.xlsx").read_bytes())


def test_unpaired_quote_marks_are_not_searched_for_ever():
    with pytest.raises(Refusal, match="do not pair up"):
        read("quote,speaker\n" + 'a","b\n' * 1000)


def test_large_text_with_emoji_is_counted_on_a_stand_in_and_read_as_it_is(monkeypatch):
    monkeypatch.setattr(sizes, "LARGEST_FILE", 10)
    assert [one.quote for one in statements("“Tea 🍵 beats coffee” — Zoë")] == [
        "Tea 🍵 beats coffee"
    ]
    with pytest.raises(TooLarge, match="rows"):
        read("quote\n" + "🍵\n" * 101)
