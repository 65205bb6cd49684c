"""Choosing a file's columns, in Discord and on the command line."""

from tests.formats.test_records import INPUTS
from tests.loopback import processes
from tests.support.cards import text

SAYINGS = "Nr;Zitat;Wer;Wann;Tag\n1;Tee schlägt Kaffee;Bo Lind;2020-03-25;03/04/2020\n"


async def test_the_choice_survives_a_restart_and_reaches_the_import(world):
    admin = world.admin
    card = await admin.upload("data import", "zitate.csv", SAYINGS)
    assert "**Zitat**: Tee schlägt Kaffee" in text(card)
    card = await admin.pick(card, "speaker", "2")
    await world.restart()
    card = await admin.pick(card, "quote", "1")
    assert "1 new" in text(card)
    card = await admin.pick(card, "said", "4")
    assert "ambiguous" in text(card)
    card = await admin.pick(card, "said", "3")
    await world.restart()
    assert "Imported" in text(await admin.press(card, "List 1, vouched for by me"))
    one = (await admin.export())["statements"][-1]
    assert (one["quote"], one["speaker"], one["said"]) == (
        "Tee schlägt Kaffee",
        "Bo Lind",
        "2020-03-25",
    )


async def test_a_wide_file_offers_the_columns_with_words(world):
    header = ",".join(f"*{'wide' * 30}{n}" for n in range(60))
    card = await world.admin.upload(
        "data import", "wide.csv", f"{header},en\n{'7,' * 60}Tea wins\n"
    )
    assert "> Tea wins" in text(await world.admin.pick(card, "quote", "23"))


async def test_on_the_command_line(tmp_path):
    def run(*options):
        command = ["import", INPUTS / "unnamed-fields.json", "--server", "1", "--dry-run"]
        return processes.command(
            [*command, *options], {"DATABASE_URL": "sqlite:///ledger.db"}, tmp_path
        )

    code, _, errors = await run()
    assert code == 2
    assert "en: Tea beats coffee." in errors
    assert "--column quote=NAME" in errors
    assert (
        "“Tea beats coffee.” — Bo Lind"
        in (await run("--column", "quote=en", "--column", "note=sr"))[1]
    )
