from bot.cli import _parser
from bot.settings import Settings
from bot.terminal.sources import add_sources
from tests.cogs.test_proposals import TALK, proposed


async def test_a_back_catalogue_loads_once_and_a_bad_file_stops_nothing(
    world, database_url, tmp_path, capsys
):
    await world.member.run("quote")
    (folder := tmp_path / "show").mkdir()
    (folder / "2026-03-01_Ferries.vtt").write_text(TALK)
    (folder / "2025-empty.vtt").write_text("")
    (folder / ".hidden").write_text("")
    command = ["source", "add", str(folder), "--server", str(world.guild.id), "--suggest"]
    for _ in range(2):
        assert not await add_sources(Settings(database_url), _parser().parse_args(command))
    printed = capsys.readouterr().out
    assert "[1/2] 2025-empty.vtt: left out." in printed
    assert printed.count("1 March 2026, 2 proposals") == 1
    assert [(one["source"], one["state"]) for one in await proposed(world)] == [
        ("2026-03-01 Ferries", "pending")
    ] * 2
