import gzip
import json
import zipfile
from datetime import date, datetime
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bot.domain.errors import Refusal
from bot.formats import typed
from bot.formats.entries import LARGEST_UNPACKED, MOST_ROWS
from bot.formats.reading import read_file

TODAY = date(2027, 1, 4)
CLEAN = 'quote,speaker,certainty,due\n"Café, s’il vous plaît",Zoë,4,2027-03-25\nPlain words,,,\n'
FATEBOOK = """Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created at,\
Question created by,Question created at,Question resolve by,Question resolution,Resolved at,Question shared publicly
Will it rain?,,Ana,0.1,2025-03-05 09:05:7,Ana,2025-03-04 09:05:7,2025-04-01 00:00:0,NO,2025-04-02 10:00:0,true
Will it rain?,,Ana,0.8,2025-03-04 09:05:7,Ana,2025-03-04 09:05:7,2025-04-01 00:00:0,NO,2025-04-02 10:00:0,true
Will it rain?,,Bo,0.9,2025-03-06 09:05:7,Ana,2025-03-04 09:05:7,2025-04-01 00:00:0,NO,2025-04-02 10:00:0,true
Will I quit?,,Ana,0.7,2025-03-04 09:05:7,Ana,2025-03-04 09:05:7,2025-04-01 00:00:0,,,false
"""
NADEKO = (
    "NO:\n- id: 1\n  an: adder\n  aid: 123\n  txt: Just no\nwise:\n- {id: 2, an: adder, aid: "
    "123, txt: '\"Be kind\" - Ana'}\n"
)
FORTUNE = (
    "This line is long enough to have been wrapped by the margin of\nthe file.\n\t\t-- S. "
    'Paige, "The Book"\n%\n'
    "Short verse,\nsecond line.\n%\n"
)
LEDGER_PAGE = (
    "The Ledger\nAbout it: a line.\nwhy? another line\nAna: A headline\n“I think\nthis runs "
    "on…”\nBo: Another\n“Yes.”\n"
)


def read(content):
    return read_file(content.encode() if isinstance(content, str) else content, TODAY)


def statements(content):
    return [entry.statement for entry in read(content).entries]


def workbook(*rows):
    book, saved = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "Our quotes;;;\n;;;\nDUE DATE;Who;Text;Certainty\n25.03.2027;Zoë;Café, s’il vous "
        "plaît;4/5\n;;;\n;unknown;Plain words;\n",
        "sep=\t\nStatement\tAuthor\tCertainty\tDue\nCafé, s’il vous "
        "plaît\tZoë\t▮▮▮▮▯\t3/25/27\n\nPlain words\n",
        'Quote, Speaker, Certainty, Due\n"Café, s’il vous plaît", Zoë, 4.0, "March 25, '
        '2027"\nPlain words\n',
        '[{"content": "Café, s’il vous plaît", "author": "Zoë", "certainty": 4, "due": '
        '"2027-03-25"}, "Plain words"]',
        '{"quoteText": "Café, s’il vous plaît", "quoteAuthor": "Zoë", "certainty": 4, "due": '
        '"25 Mar 2027"}\n\n{"text": "Plain words"}',
        workbook(
            ["Title"],
            [],
            ["Quote", "Name", "Certainty", "Due"],
            ["Café, s’il vous plaît", "Zoë", 4, datetime(2027, 3, 25)],
            ["Plain words"],
        ),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert statements(content) == statements(CLEAN)
    assert read(content).skips == []


def test_a_row_goes_where_add_would_put_it():
    first, second = statements(CLEAN)
    assert (first.in_ledger, first.on_wall, first.kind, first.speaker) == (
        True,
        False,
        "prediction",
        "Zoë",
    )
    assert (second.in_ledger, second.on_wall, second.speaker) == (False, True, None)


def test_day_and_month_are_decided_for_the_whole_column():
    table = "quote,speaker,due\nA,Ana,03/04/2027\n"
    assert statements(table + "B,Ana,25/04/2027")[0].due == date(2027, 4, 3)
    assert statements(table + "B,Ana,04/25/2027")[0].due == date(2027, 3, 4)
    for rest in ("", "B,Ana,25/04/2027\nC,Ana,04/25/2027"):
        with pytest.raises(Refusal, match="ambiguous"):
            read(table + rest)


def test_one_bad_row_never_sinks_the_rest():
    reading = read(
        'quote,speaker,debate\n"Unclosed,Ana,\nGood,Bo,\n,Cy,\nRated,Cy,9\nRated,,3\nOne, '
        f'two,Di,,x\n{"x" * 2001},Ed,\n"Fine",Flo,\n'
    )
    assert [entry.statement.quote for entry in reading.entries] == ["Good", "Fine"]
    assert sorted(skip.row for skip in reading.skips) == [f"row {n}" for n in (2, 4, 5, 6, 7, 8)]


def test_the_submitter_is_never_the_speaker():
    [firebot] = statements(
        "ID,Text,Originator,Creator,Category,Created\n7,Hi,,Adder,Games,2024-05-01T10:00:00.000Z\n"
    )
    assert (firebot.speaker, firebot.number, firebot.said, firebot.created_at.day) == (
        None,
        0,
        None,
        1,
    )
    [quoter] = statements('[{"text": "Hi", "author": "Ana", "createdTimestamp": 1714557600000}]')
    assert (quoter.speaker, quoter.created_at.date()) == ("Ana", date(2024, 5, 1))
    assert [(one.quote, one.speaker, one.submitted_by, one.note) for one in statements(NADEKO)] == [
        ("Just no", None, 123, "Keyword: NO"),
        ("Be kind", "Ana", 123, "Keyword: wise"),
    ]


@pytest.mark.parametrize(
    ("line", "quote", "speaker"),
    [
        ('"Be kind" - Ana', "Be kind", "Ana"),
        ("“Be kind” — Ana Ruiz, 2024", "Be kind", "Ana Ruiz"),
        ('"Be kind" ~ana', "Be kind", "ana"),
        ("'Don't panic' ~Ana", "Don't panic", "Ana"),
        ('"Be kind" - <@5>', "Be kind", "Bo"),
        ('"Be kind" - @Bo', "Be kind", "Bo"),
        ('"Be kind" Ana', "Be kind", "Ana"),
        ('"Say "hi" - then go" - Jean-Luc', 'Say "hi" - then go', "Jean-Luc"),
        ("Ana: Be kind", "Be kind", "Ana"),
        ("**Ana:** “Be kind”", "Be kind", "Ana"),
        ("> Be kind\n> to all\nAna", "Be kind\nto all", "Ana"),
        ('1. "Be kind" - Ana', "Be kind", "Ana"),
        ('Ana - "Be kind"', "Be kind", "Ana"),
        ('"Be kind" (Ana)', "Be kind", "Ana"),
        ('"Be kind," said Ana', "Be kind", "Ana"),
        ("Be kind - Ana", "Be kind", "Ana"),
        ('"Be kind"', "Be kind", None),
        ('"Be kind" - me', "Be kind", None),
        ("Ana: Why?\nBo: Because.", "Ana: Why?\nBo: Because.", None),
        ('"Why?" - Ana\n"Because." - Bo', '"Why?" - Ana\n"Because." - Bo', None),
    ],
)
def test_typed_quotes(line, quote, speaker):
    parsed = typed.parse(line, TODAY, {5: ("Bo", 5), "bo": ("Bo", 5)})
    assert (parsed.quote, parsed.speaker) == (quote, speaker)


@pytest.mark.parametrize(
    "line",
    [
        "lol same",
        '"Be kind" lmao',
        '"Kind" is not the word I would use',
        "https://example.org/a",
        "to be fair: no",
    ],
)
def test_chatter_is_no_quote(line):
    assert typed.parse(line, TODAY, {}) is None


def test_a_typed_list_counts_its_title():
    reading = read('Our quotes\n\n"One" - Ana\n> Two\nBo\n"Three"\n- Cy\n')
    assert [(one.statement.quote, one.statement.speaker) for one in reading.entries] == [
        ("One", "Ana"),
        ("Two", "Bo"),
        ("Three", "Cy"),
    ]
    assert [skip.row for skip in reading.skips] == ["line 1"]


@pytest.mark.parametrize(
    "content",
    [
        *(
            f'{title}\n"One" - Ana\n"Two" - Bo\n"Three"\n'
            for title in ("Quotes:", "# Quotes", "Quotes, 2024", "Wisdom Wall")
        ),
        '"One" - Ana\n"Two" - Bo\nStatement\n"Three" - Cy\n',
        "Quotes,,\nSaying,By,Year\nOne,Ana,\nTwo,Bo,\nThree,,\n",
        "quote,date,url\nOne,unknown,n/a\nTwo,Summer 2020,www.example.org/x\nThree,Mar-24,\n",
        '{"funny": [{"text": "One"}, {"text": "Two"}], "wise": [{"text": "Three"}], "users": [1, 2, 3, 4]}',
        '```json\n{"data": {"quotes": ["One", "Two", "Three"]}}\n```',
    ],
)
def test_no_quote_is_lost_to_its_surroundings(content):
    assert [one.quote for one in statements(content)] == ["One", "Two", "Three"]


def test_a_stray_quote_mark_in_a_tsv_swallows_no_row():
    assert len(statements('quote\tspeaker\n"Open\tAna\nMiddle\tBo\nClose"\tCy\n')) == 3


def test_a_chat_export():
    def message(number, content, **rest):
        return {
            "id": str(number),
            "timestamp": "2024-05-01T10:00:00+02:00",
            "content": content,
            "author": {"id": "9"},
            **rest,
        }

    messages = [
        message(1, '"Hi" - @Bo B', mentions=[{"id": "5", "name": "bo", "nickname": "Bo B"}]),
        message(2, "", attachments=[{}]),
        message(3, "haha"),
        message(4, "Pinned a message.", type="ChannelPinnedMessage"),
    ]
    reading = read(json.dumps({"guild": {"id": "7"}, "channel": {"id": "8"}, "messages": messages}))
    [one] = [entry.statement for entry in reading.entries]
    assert (one.speaker_member, one.submitted_by, one.link) == (
        5,
        9,
        "https://discord.com/channels/7/8/1",
    )
    assert len(reading.skips) == 3


def test_fatebook_judges_the_forecast_and_marks_private_questions():
    rain, private = read(FATEBOOK).entries
    assert (rain.statement.verdict, rain.statement.headline) == (
        "held-up",
        "Expected no: gave it 10%",
    )
    assert "Bo 90%" in rain.statement.note
    assert (rain.private, private.private, private.statement.verdict) == (False, True, None)


def test_fortune_and_pages():
    prose, verse = statements(FORTUNE)
    assert (prose.quote[-19:], prose.speaker, prose.source) == (
        "margin of the file.",
        "S. Paige",
        "The Book",
    )
    assert verse.quote == "Short verse,\nsecond line."
    assert [
        (one.speaker, one.headline, one.quote, one.kind) for one in statements(LEDGER_PAGE)
    ] == [
        ("Ana", "A headline", "I think\nthis runs on…", None),
        ("Bo", "Another", "Yes.", None),
    ]
    assert [one.quote for one in statements("The Wisdom Wall\n\n“One: two”\n\n“Three”\n")] == [
        "One: two",
        "Three",
    ]


def test_the_documented_template_imports():
    reading = read((Path(__file__).parents[2] / "docs/quotes-template.csv").read_bytes())
    assert (len(reading.entries), reading.skips, reading.remarks) == (2, [], [])


def expanding_workbook():
    saved = BytesIO()
    with (
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.xml", "w") as member,
    ):
        for _ in range(LARGEST_UNPACKED // 2**20 + 1):
            member.write(bytes(2**20))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "quote\n" + "x\n" * (MOST_ROWS + 1), "more than 200,000 rows"),
        (expanding_workbook, "unpacks to more than"),
        (lambda: "a: &a [x, x]\nb: &b [*a, *a]\n", "aliases"),
        (lambda: "k:\n- txt: " + "[" * 100 + "]" * 100, "nested"),
        (lambda: "[" * 50 + "]" * 50, "nested"),
        (lambda: "[" * 100_000, "nested"),
        (lambda: '[{"quote": "cut', "broken at line 1"),
        (lambda: '[{"title": "x"}]', "No field"),
        (lambda: "Hello there,Ana\nGoodbye,Bo\n", "Add a header row"),
        (lambda: '{"format": "wisdom-ledger/2", "statements": []}', "newer version"),
        (lambda: b"PK\x03\x04junk", "not an xlsx"),
        (lambda: b"\x89PNG\r\n\x1a\n\x00\x00\x00", "not text"),
        (lambda: "AuthorID,Author,Date,Content,Attachments,Reactions\n1,A,,lol,,\n", "chat log"),
        (lambda: " \n", "empty"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        read(make())


@given(
    st.sampled_from([CLEAN, FATEBOOK, NADEKO, FORTUNE, LEDGER_PAGE]),
    st.integers(0, 400),
    st.integers(0, 20),
    st.text(max_size=4),
)
def test_a_damaged_file_is_read_or_refused(text, at, length, junk):
    try:
        reading = read(text[:at] + junk + text[at + length :])
    except Refusal:
        return
    assert all(entry.statement.quote for entry in reading.entries)
    assert all(skip.row and skip.reason for skip in reading.skips)
