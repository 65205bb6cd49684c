import json

import pytest

from bot.settings import BadSetting, Settings
from bot.store.migrate import open_database
from tests.loopback import processes
from tests.support.databases import dump, postgres_only, sqlite_only
from tests.support.world import open_world

TALK = "Ana 0:05\nWe saw that 80 runs failed on the first day.\n\nBo 1:00\nThat is a lot."


@pytest.fixture
def program(tmp_path):
    async def run(*arguments, database="sqlite:///cli.db"):
        code, output, errors = await processes.command(
            arguments, {"DATABASE_URL": database}, tmp_path
        )
        assert "Traceback" not in errors
        return code, output or errors

    return run


async def test_check(program, tmp_path):
    (tmp_path / "talk.txt").write_text(TALK)
    assert (
        await program("check", "talk.txt", "--quote", "eighty runs failed", "--speaker", "Ana")
    )[0] == 0
    code, output = await program("check", "talk.txt", "--quote", "8 runs failed on the first day")
    assert (code, "“8” where the transcript has “80”" in output) == (1, True)
    cut = ("check", "talk.txt", "--quote", "80 runs failed on the first day")
    assert "Caveat:      the sentence begins “We saw that”" in (await program(*cut))[1]
    code, output = await program(*cut, "--strict", "--json")
    assert (code, json.loads(output)["caveats"]) == (
        1,
        [{"kind": "before", "words": "We saw that"}],
    )
    assert (await program("check", "missing.txt", "--quote", "x"))[0] == 2
    (tmp_path / "q.jsonl").write_text(
        '{"quote": "That is a lot", "speaker": "Ana"}\nnonsense\n\n{"quote": "penguins fly"}\n'
    )
    code, output = await program("check", "talk.txt", "--quotes", "q.jsonl", "--json")
    first, second, third = map(json.loads, output.splitlines())
    assert [first[name] for name in ("quotation", "attribution", "speaker", "at_seconds")] == [
        "verbatim",
        "other-speaker",
        "Bo",
        60,
    ]
    assert second["error"].startswith("Line 2")
    assert (code, third["quotation"], third["passage"]) == (1, "not-found", None)
    assert not (tmp_path / "cli.db").exists()


async def test_import_and_export_beside_a_running_bot(program, tmp_path, world, database_url):
    (tmp_path / "q.csv").write_text("quote,speaker,due\n=Hello,Ana,2030\n")
    server = ("--server", str(world.guild.id))
    assert (
        "1 new, 0 repeated, 0 skipped"
        in (await program("import", "q.csv", *server, "--dry-run", database=database_url))[1]
    )
    assert str(world.guild.id) not in await dump(world.db)
    await program("import", "q.csv", *server, database=database_url)
    [one] = json.loads((await program("export", *server, database=database_url))[1])["statements"]
    assert (one["id"], one["quote"], one["due"], one["headline"]) == (
        1,
        "=Hello",
        "2030-12-31",
        None,
    )
    assert "36 statements" in await world.member.says("ledger")
    (tmp_path / "more.txt").write_text('"For review" - Bo')
    await program("import", "more.txt", *server, "--review", database=database_url)
    await world.sweep(days=10_000)
    assert world.guild.owner.dm_channel.history() == []
    assert "For review" in await world.curator.says("curate review")


@sqlite_only
async def test_a_backup_of_a_running_bot_restores(program, tmp_path, db, database_url):
    async with open_world(db) as world:
        await world.curator.run("add", quote="Keep this safe")
        assert (await program("backup", "copy.db", database=database_url))[0] == 0
        stored = await dump(db)
    assert (await program("backup", "nowhere/copy.db", database=database_url))[0] == 2
    async with open_database(f"sqlite:///{tmp_path / 'copy.db'}") as restored:
        assert await dump(restored) == stored
        async with open_world(restored) as world:  # simcord gives the server the same id again.
            assert "Keep this safe" in await world.member.says("wall", search="safe")


@postgres_only
async def test_move_to_postgres(program, tmp_path, db, database_url):
    async with open_database(f"sqlite:///{tmp_path / 'cli.db'}") as old, open_world(old) as world:
        await world.admin.run("setup daily", channel=world.channel)
        await world.admin.run("add", quote="Moving house", speaker="Anna", due="2020")
        await world.admin.run("add", quote="Again", speaker="Ana")
        await world.admin.run("curate merge", speaker="Anna", into="Ana")
        await world.admin.upload("source add", "t.txt", TALK, title="Talk")
        await world.sweep(hours=2)
        before = await world.admin.export()
    assert (await program("move", database_url))[0] == 0
    assert "already holds servers" in (await program("move", database_url))[1]
    async with open_world(db) as world:
        assert await world.admin.export() == before
        await world.sweep(hours=3)
        assert world.posts() == []
        assert "#56" in await world.admin.says("add", quote="New", speaker="Cy", source="Fresh")
        assert "Moving house" in await world.member.says("ledger", search="house")


def test_settings(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=from.file\nSHARD_COUNT=4\nSHARD_IDS=0, 2-3\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISCORD_TOKEN", "from.environment")
    settings = Settings.load()
    assert (settings.token, settings.shard_ids) == ("from.environment", [0, 2, 3])
    assert "from.environment" not in repr(settings)
    for bad in (
        {"SHARD_IDS": "0"},
        {"SHARD_COUNT": "2", "SHARD_IDS": "2"},
        {"HEALTH_PORT": "http"},
    ):
        with pytest.raises(BadSetting):
            Settings.parse(bad)
