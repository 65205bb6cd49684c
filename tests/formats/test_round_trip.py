import csv
import itertools
import json
from datetime import UTC, datetime
from io import BytesIO, StringIO
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.actions import exporting, importing
from bot.actions.progress import Progress
from bot.domain.scores import Forecast
from bot.domain.servers import Actor, Rank
from bot.domain.statements import VERDICTS, Basis, Change, Kind, State, Statement, validated
from bot.formats.export import ExportFormat
from bot.store import forecasts, servers, statements
from tests.support.world import START

guild_ids = itertools.count(1)
words = st.builds(
    str.__add__, st.sampled_from(["a", "=", "+", "-", "@", "'=", "'", '"']), st.text(max_size=12)
)
members = st.integers(1, 2**63 - 1)
moments = st.datetimes(datetime(2000, 1, 1), datetime(2030, 1, 1), timezones=st.just(UTC))
days = moments.map(datetime.date)


def maybe(strategy):
    return st.none() | strategy


@st.composite
def stored_statements(draw):
    kind = draw(maybe(st.sampled_from(Kind)))
    verdict = draw(maybe(st.sampled_from(VERDICTS[kind]))) if kind in VERDICTS else None
    speaker, member = draw(
        st.sampled_from([("Zoë", None), ("=Ana", None), ("Bo", 2**62), ("Bo", None)])
    )
    return Statement(
        quote=draw(words),
        speaker=speaker,
        speaker_member=member,
        headline=draw(maybe(words)),
        kind=kind,
        certainty=draw(maybe(st.integers(1, 5))),
        debate=draw(maybe(st.integers(1, 5))),
        due=draw(maybe(days)) if kind is Kind.PREDICTION else None,
        source=draw(maybe(st.sampled_from(["Talk", "-1"]))),
        said=draw(maybe(days)),
        at_seconds=draw(maybe(st.integers(0, 9999))),
        note=draw(maybe(words)),
        on_wall=draw(st.booleans()),
        state=draw(st.sampled_from([State.LISTED, State.PENDING, State.WITHDRAWN])),
        quotation_basis=draw(maybe(st.sampled_from(Basis))),
        submitted_by=draw(maybe(members)),
        created_at=draw(moments),
        listed_at=draw(moments),
        verdict=verdict,
        evidence=verdict and draw(words),
        resolved_at=verdict and draw(moments),
    )


async def exported(db, server, form):
    content = BytesIO()
    await exporting.export_server(db, server, form, content.write, Progress())
    return content.getvalue()


async def imported(db, server, content):
    reading = await importing.read(content, START.date(), Progress())
    actor = Actor(server, None, Rank.ADMIN, START)
    return await importing.commit(
        db, actor, reading, "export", Progress(), review=False, private_too=False
    )


@settings(max_examples=12)
@given(
    batch=st.lists(stored_statements(), min_size=1, max_size=6),
    odds=st.lists(st.builds(Forecast, members, st.integers(1, 99), moments), max_size=3),
    history=st.lists(
        st.builds(
            Change,
            moments,
            maybe(members),
            st.just("edited"),
            st.just({"quote": "Old", "debate": None}),
        ),
        max_size=2,
    ),
)
async def test_export_import_export(db, batch, odds, history):
    home, via_json, via_csv = [await servers.find_or_create(db, next(guild_ids)) for _ in range(3)]
    async with db.write(home) as conn:
        await servers.change(conn, home, next_number=7)
        await statements.add(conn, home, [validated(one) for one in batch])
        await forecasts.add(conn, home, [(7, one) for one in odds])
        await statements.add_changes(conn, home, [(7, one) for one in history])

    original = await exported(db, home, ExportFormat.JSON)
    assert len(json.loads(original)["statements"]) == len(batch)
    assert (await imported(db, via_json, original)).skips == []
    assert await exported(db, via_json, ExportFormat.JSON) == original
    assert (await imported(db, via_json, original)).new == []

    table = await exported(db, home, ExportFormat.CSV)
    rows = list(csv.reader(StringIO(table.decode("utf-8-sig"), newline="")))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    assert (await imported(db, via_csv, table)).skips == []
    assert await exported(db, via_csv, ExportFormat.CSV) == table


async def test_an_export_of_format_1_still_imports_whole(db):
    """The file is frozen. A new format version gets a file of its own beside it."""
    frozen = json.loads((Path(__file__).parent / "export-1.json").read_bytes())
    server = await servers.find_or_create(db, 1)
    await imported(db, server, json.dumps(frozen).encode())
    assert json.loads(await exported(db, server, ExportFormat.JSON)) == frozen
