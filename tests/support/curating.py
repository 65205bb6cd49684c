"""Steps that many tests take on their way to something else."""

from tests.support.cards import labels

TALK = """WEBVTT

00:00:05.000 --> 00:00:09.000
<v Ana Ruiz>The harbour tunnel will not open before the winter.

00:01:05.000 --> 00:01:09.000
<v Bo Lind>Eighty ferries crossed the strait on the first day.
"""
ANAS = "The harbour tunnel will not open before the winter."
BOS = "Eighty ferries crossed the strait on the first day."
ALTERED = ANAS.replace(" not", "")
TITLE = "The Harbour Show, episode 1"


async def add_talk(world, content=TALK, title=TITLE, **options):
    return await world.curator.upload("source add", "talk.vtt", content, title=title, **options)


async def press_like(person, card, opening):
    return await person.press(card, next(one for one in labels(card) if one.startswith(opening)))


async def bring(admin, content, choice=("List", "Import")):
    return await press_like(admin, await admin.upload("data import", "quotes.csv", content), choice)


async def edit(curator, number, sheet="Edit words", **typed):
    """The edit card, with the form filled in and nothing saved yet."""
    card = await curator.run("curate edit", id=number)
    return await curator.fill(await curator.press(card, sheet), **typed)


async def save(curator, number, sheet="Edit words", **typed):
    return await curator.press(await edit(curator, number, sheet, **typed), "Save changes")
