"""Every command, button and form, as a member, a curator and an admin of another server."""

from discord import app_commands

from bot.store import servers, transcripts
from bot.ui.parts import Press
from cogs.router import ROUTES
from tests.support.cards import id_of, text
from tests.support.databases import dump

TRANSCRIPT = b"SPEAKER_1: The homegrown transcript is here.\nSPEAKER_2: So it is."
LISTED, PENDING, WITHDRAWN, RESOLVED, DUE = 54, 55, 56, 57, 58
SUBMITTER = "curators, or whoever submitted it"
EVERYONE, CURATORS, ADMINS, OWNER = "everyone", "curators", "admins", "owner"


def commands(channel):
    return [
        (EVERYONE, "help", {}),
        (EVERYONE, "quote", {"search": "words"}),
        (EVERYONE, "wall", {}),
        (EVERYONE, "ledger", {}),
        (EVERYONE, "predictions", {}),
        (EVERYONE, "statement", {"id": LISTED}),
        (EVERYONE, "statement", {"id": PENDING}),
        (EVERYONE, "statement", {"id": WITHDRAWN}),
        (EVERYONE, "speaker", {"name": "Ana"}),
        (EVERYONE, "check", {"quote": "transcript is here"}),
        (EVERYONE, "leaderboard", {}),
        (EVERYONE, "guess", {}),
        (ADMINS, "setup members", {"hourly": 20}),
        (EVERYONE, "calibration", {}),
        (EVERYONE, "forecast", {"id": LISTED, "probability": 60}),
        (EVERYONE, "forecast", {"id": PENDING, "probability": 60}),
        (CURATORS, "curate review", {}),
        (CURATORS, "curate edit", {"id": PENDING}),
        (CURATORS, "curate approve", {"id": PENDING}),
        (CURATORS, "curate resolve", {"id": LISTED, "verdict": "void", "evidence": "E"}),
        (CURATORS, "curate reopen", {"id": RESOLVED}),
        (CURATORS, "curate withdraw", {"id": LISTED}),
        (CURATORS, "curate restore", {"id": WITHDRAWN}),
        (CURATORS, "curate merge", {"speaker": "Ana", "into": "Will Brown"}),
        (CURATORS, "curate unmerge", {"speaker": "Ana"}),
        (CURATORS, "curate rename", {"speaker": "Will Brown", "name": "William Brown"}),
        (CURATORS, "source rename", {"source": "Talk", "title": "TALK"}),
        (CURATORS, "curate publish", {"speaker": "Will Brown"}),
        (CURATORS, "curate unpublish", {"source": "Talk"}),
        (ADMINS, "setup web", {"enabled": False}),
        (EVERYONE, "privacy publish", {}),
        (EVERYONE, "privacy unpublish", {}),
        (CURATORS, "source list", {}),
        (CURATORS, "source label", {"source": "Talk", "label": "SPEAKER_1", "speaker": "Ana"}),
        (CURATORS, "source read", {"source": "Talk"}),
        (CURATORS, "source suggest", {"source": "Talk"}),
        (CURATORS, "source remove", {"source": "Talk"}),
        (EVERYONE, "add", {"quote": "New"}),
        (EVERYONE, "predict", {"claim": "New", "due": "2030"}),
        (
            CURATORS,
            "source add",
            {"file": ("file.txt", b"Some other talk entirely."), "title": "Other"},
        ),
        (ADMINS, "setup daily", {"channel": channel}),
        (ADMINS, "setup notices", {"channel": channel}),
        (ADMINS, "setup curators", {"channel": channel}),
        (ADMINS, "setup status", {}),
        (ADMINS, "setup off", {}),
        (ADMINS, "setup starter", {"enabled": False}),
        (ADMINS, "podcast follow", {"url": "file:///feed.xml"}),
        (ADMINS, "podcast list", {}),
        (ADMINS, "podcast unfollow", {"podcast": "Show"}),
        (ADMINS, "data export", {}),
        (ADMINS, "data import", {"file": ("file.txt", b'"Words" - Ana')}),
        (ADMINS, "data channel", {"channel": channel}),
        (ADMINS, "data undo", {}),
        (ADMINS, "data erase", {}),
        (EVERYONE, "privacy export", {}),
        (EVERYONE, "privacy optout", {}),
        (EVERYONE, "privacy optin", {}),
        (EVERYONE, "privacy forget", {}),
    ]


async def furnish(world):
    """Returns every kind of button id, aimed at this server's data and its admin's drafts."""
    admin = world.admin
    await admin.run("add", quote="Homegrown words", speaker="Ana", due="2030", wall=True)
    await world.join("Bo").run(
        "add", quote="Homegrown hidden", speaker="Homegrown hidden", due="2030"
    )
    await admin.run("add", quote="Homegrown hidden too", speaker="Ana")
    await admin.run("curate withdraw", id=WITHDRAWN)
    await admin.run("add", quote="Homegrown settled", speaker="Ana", kind="assertion")
    await admin.run("curate resolve", id=RESOLVED, verdict="supported", evidence="Homegrown")
    await admin.run("add", quote="Homegrown due", speaker="Ana", due="2020")
    await admin.upload("source add", "talk.txt", TRANSCRIPT, title="Talk")
    draft = id_of(await admin.run("curate review"), "draft-save").split(":")[2]
    upload = id_of(
        await admin.upload("data import", "q.txt", '"Homegrown hidden file" - Ana'), "import"
    ).split(":")[2]
    unnamed = id_of(
        await admin.upload("data import", "q.json", '[{"en": "Homegrown hidden file"}]'), "cancel"
    ).split(":")[2]
    stored = id_of(await admin.run("ledger", search="homegrown " * 10), "why").split(":")[2]
    speaker = int(id_of(await admin.run("statement", id=LISTED), "speaker").split(":")[2])
    game = id_of(await admin.run("guess"), "guess").split(":")[2]
    question = id_of(await admin.run("source remove", source="Tal"), "confirm").split(":")[2]
    async with world.db.read() as conn:
        [talk] = await transcripts.entries(conn, await servers.find(conn, world.guild.id))
        server = await servers.find(conn, world.guild.id)
    presses = [
        (EVERYONE, f"page:0:0:{stored}", {}),
        (EVERYONE, f"drop:search:{stored}", {}),
        (EVERYONE, f"why:{stored}", {}),
        (EVERYONE, "quote:wall|newest", {}),
        (EVERYONE, f"said:ledger:{speaker}", {}),
        (EVERYONE, f"speaker:{speaker}", {}),
        (EVERYONE, f"speaker:{speaker + 1}", {}),
        (OWNER, f"draft-set:{draft}:kind", {"values": ["opinion"]}),
        (OWNER, f"draft-member:{draft}", {"values": [str(admin.id)]}),
        (OWNER, f"draft-move:{draft}:later", {}),
        (OWNER, f"draft-person:{draft}", {"values": ["Ana"]}),
        (OWNER, f"draft-prompt:{draft}", {}),
        (OWNER, f"draft-relay:{draft}", {}),
        (EVERYONE, f"guess:{game}:0", {}),
        (EVERYONE, "next-guess", {}),
        (ADMINS, "preview", {}),
        (CURATORS, f"correct:{PENDING}", {}),
        (CURATORS, f"withdraw:{RESOLVED}", {}),
        (OWNER, f"draft-wall:{draft}", {}),
        (OWNER, f"draft-cite:{draft}", {}),
        (OWNER, f"confirm:{question}", {}),
        (OWNER, f"draft-edit:{draft}:words", {}),
        (OWNER, f"draft-form:{draft}", {"fields": {"quote": "Forged"}}),
        (OWNER, f"draft-save:{draft}", {}),
        (OWNER, f"draft-share:{draft}", {}),
        (OWNER, f"skip:{draft}", {}),
        (OWNER, f"reject:{draft}", {}),
        (OWNER, f"cancel:{draft}", {}),
        (OWNER, f"forget:{admin.id}", {}),
        (CURATORS, "review", {}),
        (CURATORS, "sources:0", {}),
        (CURATORS, f"suggest:{talk.source.id}", {}),
        (CURATORS, f"read:{talk.source.id}:0:0:", {}),
        (CURATORS, f"read-pick:{talk.source.id}:", {"values": ["0"]}),
        (CURATORS, f"verdict:{DUE}:held-up", {}),
        (CURATORS, f"verdict-form:{DUE}:held-up", {"fields": {"evidence": "Forged"}}),
        (ADMINS, "no-ping:daily", {}),
        (ADMINS, "no-curator-role", {}),
        (ADMINS, "podcasts:0", {}),
        (ADMINS, f"import-private:{upload}", {}),
        (ADMINS, f"import:{upload}:0:0", {}),
        (ADMINS, f"import-column:{unnamed}:quote:-.-.-", {"values": ["0"]}),
        (ADMINS, f"import-picked:{unnamed}:0:0.-.-", {}),
        (ADMINS, f"erase:{server.id}", {}),
    ]
    for number in (LISTED, PENDING, WITHDRAWN):
        presses += [
            (SUBMITTER, f"cite:{number}:{talk.source.id}", {}),
            (EVERYONE, f"open:{number}", {}),
            (EVERYONE, f"context:{number}", {}),
            (EVERYONE, f"picture:{number}", {}),
            (EVERYONE, f"turn:{number}:0", {}),
            (EVERYONE, f"history:{number}:0", {}),
            (EVERYONE, "choose", {"values": [str(number)]}),
            (EVERYONE, f"vote:{number}:1", {}),
            (EVERYONE, f"remind:{number}", {}),
            (EVERYONE, f"odds:{number}", {}),
            (EVERYONE, f"odds-form:{number}", {"fields": {"percent": "60"}}),
        ]
    return presses


async def reveal_admin_commands(world):
    """Admins can override default permissions, so the bot must check for itself."""
    for command in await world.bot.tree.fetch_commands():
        world.guild.set_command_permissions(command, {world.guild.default_role: True})


async def attempts(world, person, presses):
    """Yields who may do each thing, what the reply said, and whether the database changed."""
    steps = [(who, person.forge, f"wl:{target}", extra) for who, target, extra in presses]
    steps += [(who, person.run, name, options) for who, name, options in commands(person.channel)]
    before = await dump(world.db)
    for who, act, name, options in steps:
        result = await act(name, **options)
        after = await dump(world.db)
        yield who, name, str(result.modal) if result.modal else text(result), after != before
        before = after


async def test_the_tables_cover_everything(world):
    assert (
        {target.split(":")[0] for _, target, _ in await furnish(world)} == set(Press) == set(ROUTES)
    )
    every = {
        one.qualified_name
        for one in world.bot.tree.walk_commands()
        if isinstance(one, app_commands.Command)
    }
    assert {name for _, name, _ in commands(None)} == every


async def test_a_member(world):
    presses = await furnish(world)
    await reveal_admin_commands(world)
    async for who, name, reply, changed in attempts(world, world.member, presses):
        assert "hidden" not in reply, name
        assert who == EVERYONE or not changed, name
        if who in (CURATORS, ADMINS):
            assert f"Only {who}" in reply, name


async def test_a_curator(world):
    presses = await furnish(world)
    await reveal_admin_commands(world)
    async for who, name, reply, changed in attempts(world, world.curator, presses):
        assert ("Only admins" in reply) == (who == ADMINS), name
        assert "Only curators" not in reply, name
        assert who in (EVERYONE, CURATORS, SUBMITTER) or not changed, name


async def test_an_admin_of_another_server(world):
    presses = await furnish(world)
    other = await world.neighbour()
    before = await world.admin.export()
    async for _, name, reply, _ in attempts(world, other.admin, presses):
        assert "homegrown" not in reply.lower(), name
    assert "omegrown" not in str(await other.admin.export())
    assert await world.admin.export() == before
    assert "Approved #55" in text(
        await world.admin.forge("wl:" + next(t for _, t, _ in presses if "draft-save" in t))
    )


async def test_a_draft_is_closed_to_a_curator_who_lost_the_role(world):
    role = world.guild.create_role("Keepers")
    keeper = world.join("Kim", roles=[role])
    card = await world.admin.run("setup curators", role=role)
    draft = await keeper.run("curate edit", id=20)
    await world.admin.press(card, "Remove the role")
    assert "Only a curator" in text(await keeper.press(draft, "Save changes"))
