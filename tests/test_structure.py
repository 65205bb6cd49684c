"""What must be declared is declared, and once."""

import re
from pathlib import Path

import pytest
from discord import app_commands

from bot.client import WisdomLedger
from bot.delivery.kinds import KINDS, by_name
from bot.domain.fields import Sheet
from bot.domain.posts import Feed, FeedName, Feeds, Post, PostKind
from bot.domain.servers import Rank
from bot.domain.statements import FIELDS, Objection
from bot.queries import wording
from bot.ui.parts import Press
from cogs import help, router
from tests.support.databases import sqlite_only

ROOT = Path(__file__).parents[1]


async def nothing(interaction: "object") -> None:
    pass


def test_cogs_open_no_connections():
    for path in (ROOT / "cogs").glob("*.py"):
        assert not re.search(r"db\.(read|write|snapshot)\(", path.read_text()), path.name


@sqlite_only
async def test_an_undeclared_rank_stops_the_start(world, monkeypatch):
    monkeypatch.setattr(help, "COMMANDS", [app_commands.command(name="new")(nothing)])
    monkeypatch.setattr(router, "ROUTES", dict(router.ROUTES))
    router.on(Press.OPEN)(nothing)
    with pytest.raises(RuntimeError, match="No rank is declared for: /new, open"):
        WisdomLedger(world.settings, world.db, world.clock)


@sqlite_only
async def test_a_top_level_commands_rank_is_enforced(world, monkeypatch):
    monkeypatch.setattr(help.show_help, "extras", {"rank": Rank.CURATOR})
    assert "Only curators" in await world.member.says("help")


def test_an_undeclared_kind_of_post_stops_the_start():
    with pytest.raises(RuntimeError, match="declares the post: verdict"):
        by_name(kind for kind in KINDS.values() if kind.name is not PostKind.VERDICT)


@pytest.mark.parametrize("set_up", FeedName)
def test_setup_names_the_channel_that_each_kind_of_post_uses(set_up):
    feeds = Feeds({set_up: Feed(set_up, channel_id=1)})
    post = Post(**dict.fromkeys(Post.__slots__) | {"details": {}})
    for name, kind in KINDS.items():
        assert name.feed is kind.feed
        assert kind.channel(feeds, post) == (kind.feed and feeds.channel_of(kind.feed))


def test_each_form_fits_discord_and_each_objection_has_words():
    for sheet in Sheet:
        assert 0 < sum(one.about.sheet is sheet for one in FIELDS.values()) <= 5
    assert set(wording.DOUBTS) == set(Objection)
