import json

import pytest

from bot import cli
from bot.domain.errors import Refusal
from bot.proposing.rules import UNDATED
from tests.cogs.test_proposals import FERRY, TALK, TOLLS


@pytest.fixture
def run(tmp_path, capsys):
    (path := tmp_path / "talk.vtt").write_text(TALK)

    def propose(*options):
        assert cli._dispatch(cli._parser().parse_args(["propose", str(path), *options])) == 0
        return capsys.readouterr()

    return propose


def test_json_lines_go_to_standard_output_and_remarks_do_not(run):
    lines = map(json.loads, run("--said", "2024-02-29", "--json").out.splitlines())
    assert {one.pop("quote"): one for one in lines}[TOLLS] == {
        "speaker": "Bo Lind",
        "at_seconds": 125,
        "kind": "prediction",
        "certainty": 3,
        "debate": None,
        "due": "2026-02-28",
        "headline": None,
    }
    out, err = run()
    assert f"“{FERRY}”\n   Ana Ruiz · 1:05 · prediction" in out and "due 31 December 2030" in out
    assert err == f"{UNDATED}\n"
    assert len(run("--count", "1", "--json").out.splitlines()) == 1
    assert tuple(run("--kind", "what-if")) == ("", "Found no what-if that stands alone.\n")


def test_bad_options_name_the_way_out(run):
    with pytest.raises(Refusal, match="from 1 to 100"):
        run("--count", "0")
    with pytest.raises(Refusal, match="Write it like 2027-03-01"):
        run("--said", "spring")
