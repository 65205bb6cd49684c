import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from bot import speech
from bot.domain.errors import Refusal
from bot.domain.transcripts import MACHINE_NOTE
from bot.speech import child
from tests.terminal.conftest import terminal as terminal

FAKES = Path(__file__).with_name("fakes")


@pytest.fixture(autouse=True)
def fakes(monkeypatch):
    monkeypatch.syspath_prepend(FAKES)


def recording(folder, *runs, stated=None):
    path = folder / "episode.mp3"
    path.write_text(json.dumps([stated or sum(seconds for _, seconds in runs), runs]))
    return path


def facts(folder):
    return json.loads((folder / "child.json").read_text())


async def test_long_audio_is_cut_in_its_pauses_by_a_lowly_child_without_secrets(tmp_path, terminal):
    # The second and third sounds run through the longest that a piece may be.
    runs = [(1, 170), (0, 1), (None, 0), (2, 169), (0, 1), (3, 20)]
    secrets = {"DISCORD_TOKEN": "hush", "LLM_KEY": "hush", "DATABASE_URL": "sqlite:///hush"}
    code, printed = await terminal(
        *("transcribe", recording(tmp_path, *runs), "--name", "Ana Ruiz"),
        SPEECH_MODEL=str(tmp_path),
        **secrets,
    )
    assert code == 0 and MACHINE_NOTE in printed[:200] and printed.endswith("Transcribed 100%\n")
    assert [line for line in printed.splitlines() if " --> " in line] == [
        "00:00:00.000 --> 00:02:50.000",
        "00:02:51.000 --> 00:05:40.000",
        "00:05:41.000 --> 00:06:01.000",
    ]
    assert "\nSound 2 --&gt; &lt;b&gt; is from Ana Ruiz.\n" in printed
    assert facts(tmp_path)["nice"] == 19 and "hush" not in str(facts(tmp_path))
    assert "faster_whisper" not in sys.modules


async def test_each_refusal_says_whether_the_audio_is_at_fault(tmp_path, monkeypatch):
    async def refusal(audio, model=tmp_path):
        with pytest.raises(Refusal) as raised:
            await speech.transcribe(audio, str(model))
        assert str(tmp_path) not in str(raised.value)
        return isinstance(raised.value, speech.BadAudio), str(raised.value)

    (page := tmp_path / "page.mp3").write_text("<html>")
    for is_the_audio, words, (blames_audio, said) in [
        (True, "not audio", await refusal(page)),
        (True, "6 hours", await refusal(recording(tmp_path, (1, 1), stated=6 * 3600 + 1))),
        (True, "No speech", await refusal(recording(tmp_path, (0, 1)))),
        (False, "does not load", await refusal(recording(tmp_path, (1, 1)), tmp_path / "none")),
        (False, "set SPEECH_MODEL", await refusal(page, "")),
    ]:
        assert words in said and blames_audio == is_the_audio
    assert speech.unavailable("base") is None
    monkeypatch.setattr(child, "find_spec", lambda name: None)
    assert "pip install '.[speech]'" in speech.unavailable("base")


async def test_one_runs_at_a_time_and_cancelling_kills_it(tmp_path):
    (stuck := tmp_path / "stuck").mkdir()
    (stuck / "hang").touch()
    audio, started, first = recording(tmp_path, (1, 1)), asyncio.Event(), {}

    def after_the_first(_):
        with pytest.raises(ProcessLookupError):
            os.kill(first["pid"], 0)

    hung = asyncio.create_task(
        speech.transcribe(audio, str(stuck), progress=lambda _: started.set())
    )
    waiting = asyncio.create_task(speech.transcribe(audio, str(tmp_path), progress=after_the_first))
    await asyncio.wait_for(started.wait(), 60)
    first |= facts(stuck)
    assert not (tmp_path / "child.json").exists()
    hung.cancel()
    assert b"Sound 1" in await waiting and hung.cancelled()


@pytest.mark.skipif(sys.platform != "linux", reason="Waits on a process that is not its child")
async def test_the_child_dies_with_a_parent_that_is_killed(tmp_path):
    (tmp_path / "hang").touch()
    path = os.pathsep.join([str(FAKES), str(Path(__file__).parents[2])])
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "transcribe", recording(tmp_path, (1, 1))],
        env=os.environ | {"SPEECH_MODEL": str(tmp_path), "PYTHONPATH": path},
        cwd=tmp_path,
        stderr=subprocess.PIPE,
    ) as parent:
        assert any(b"Transcribed 0%" in line for line in parent.stderr)
        stat = Path(f"/proc/{facts(tmp_path)['pid']}/stat")
        parent.kill()
    async with asyncio.timeout(30):
        with suppress(FileNotFoundError, ProcessLookupError):
            while ") Z " not in stat.read_text():
                await asyncio.sleep(0.02)
