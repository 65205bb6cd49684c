import pytest

from bot import speech
from bot.actions import episodes
from bot.domain.podcasts import Stage
from tests.cogs.test_proposals import proposed
from tests.support import cards
from tests.support.actors import acting
from tests.support.feeds import hosting, item, talk
from tests.support.world import open_world


@pytest.fixture
async def host():
    async with hosting() as opened:
        opened.files |= {f"/{n}.vtt": talk(n) for n in range(1, 6)}
        yield opened


@pytest.fixture
async def world(db):
    async with open_world(db, fetch_private=True) as opened:
        yield opened


async def after(world, **span):
    world.clock.advance(**span)
    await world.bot.listener.sweep()
    await world.bot.listener.drain()
    await world.sweep()
    return [one["source"] for one in await proposed(world)]


async def follow(world, host, **options):
    return await world.admin.says("podcast follow", url=f"{host.url}/feed", **options)


@pytest.mark.sql
async def test_each_episode_is_handled_once_whatever_its_feed_does(world, host):
    host.publish(item(2), item(3), item(4))
    assert "Taking 2 episodes" in await follow(world, host, back=2)
    assert await after(world) == ["Episode 3", "Episode 4"]
    [news] = world.posts()
    assert "2 new episodes" in cards.text(news)
    await world.curator.press(await world.curator.press(news, "Review"), "Approve")
    first = (await proposed(world))[0]
    assert (first["state"], first["speaker"], first["at_seconds"]) == ("listed", "Ana Ruiz", 65)
    assert (first["source_link"], first["source_date"]) == ("https://example.org/3", "2026-12-03")

    await after(world, hours=1)
    assert host.answers[-1] == ("/feed", 304)
    await world.restart()
    host.publish(*(item(n, guid="moved") for n in (4, 1, 3, 2)), item(5, transcript=False))
    assert len(await after(world, hours=1)) == 2
    assert "SPEECH_MODEL" in await world.admin.says("podcast list")
    host.publish(item(5))
    assert await after(world, days=3) == ["Episode 3", "Episode 4", "Episode 5"]

    assert "Stopped" in await world.admin.says("podcast unfollow", podcast="harbour talk")
    await follow(world, host)
    assert (len(await after(world)), len(world.posts())) == (3, 2)


async def test_failures_back_off_show_their_cause_and_end(world, host):
    assert "HTTP 404" in await follow(world, host)
    host.publish(item(1))
    host.files["/1.vtt"] = 503
    await follow(world, host)
    host.files["/feed"] = 500
    assert await after(world, hours=1) == []
    listed = await world.admin.says("podcast list")
    assert "HTTP 500" in listed and "HTTP 503" in listed
    await after(world, hours=1)
    assert host.answers.count(("/feed", 500)) == 1
    host.publish(item(1))
    host.files["/1.vtt"] = talk(1)
    assert await after(world, hours=2) == ["Episode 1"]
    assert "⚠️" not in await world.admin.says("podcast list")


@pytest.mark.sql
async def test_work_that_outlasts_its_lease_is_not_stored_twice(world, host, monkeypatch):
    host.publish(item(1))
    await follow(world, host, back=0)
    finish = episodes.finish

    async def crash(*_):
        monkeypatch.setattr(episodes, "finish", finish)
        raise ConnectionError

    monkeypatch.setattr(episodes, "finish", crash)
    await follow(world, host)
    assert await after(world) == []
    world.clock.advance(minutes=4)
    actor = await acting(world, world.admin)
    stale = await episodes.claim(world.db, actor, Stage.TRANSCRIPT)
    assert await episodes.claim(world.db, actor, Stage.TRANSCRIPT) is None
    assert await after(world, minutes=4) == ["Episode 1"]
    with pytest.raises(episodes.Superseded):
        async with world.db.write(actor.server) as conn:
            await finish(conn, actor, stale, 1, [])
    assert len(world.posts()) == 1


async def test_audio_is_transcribed_deleted_and_attributed_by_a_curator(db, host, monkeypatch):
    heard = []

    async def transcribe(audio, _model, hints):
        heard.append((audio, audio.read_text(), hints))
        return talk(1, voice="").replace("WEBVTT", "WEBVTT\n\nNOTE Machine-transcribed").encode()

    monkeypatch.setattr(speech, "unavailable", lambda _model: None)
    monkeypatch.setattr(speech, "transcribe", transcribe)
    host.publish(item(1, transcript=False, more="<podcast:person>Bo Lind</podcast:person>"))
    host.files["/id1.mp3"] = "Sound"
    async with open_world(db, fetch_private=True) as world:
        assert "will be machine-transcribed" in await follow(world, host)
        assert await after(world) == ["Episode 1"]
        [(audio, *given)] = heard
        assert given == ["Sound", ["Bo Lind"]] and not audio.exists()
        card = await world.curator.run("curate review")
        assert f"[at 1:05]({host.url}/id1.mp3#t=65)" in cards.text(card)
        await world.curator.press(
            await world.curator.pick(card, "draft-person", "Bo Lind"), "Approve"
        )
        assert "machine-transcribed" in await world.member.says("ledger", speaker="Bo Lind")
        host.publish(item(1))
        assert await after(world, days=2) == ["Episode 1"]
        assert "machine-transcribed" not in await world.curator.says("source list")


async def test_two_episodes_with_one_title_and_day(world, host):
    twin = item(1, guid="twin").replace("/1.vtt", "/2.vtt")
    host.publish(item(1), twin)
    await follow(world, host, back=2)
    assert sorted(await after(world)) == ["Episode 1", "Episode 1 (Harbour Talk)"]
