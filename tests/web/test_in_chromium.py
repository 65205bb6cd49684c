import asyncio

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright

from tests.support.browser import CHROMIUM
from tests.support.curating import ANAS, BOS, TITLE, add_talk

PAGES = (
    "",
    "ledger?kind=prediction",
    "statements/54",
    "speakers/2",
    "sources/1",
    "predictions",
    "sources",
    "ledger?debate=9",
)


async def furnish(world):
    await add_talk(world, link="https://youtu.be/x", date="2026-12-01")
    await world.curator.run(
        "add", quote=ANAS, source=TITLE, due="2027-02-01", certainty=4, debate=3
    )
    for quote, due in ((BOS, "2027-01-10"), (f"{ANAS[:-1]}!", "2029")):
        await world.curator.run("add", quote=quote, source=TITLE, due=due)
    await world.curator.run("curate publish", source=TITLE)
    people = [world.member, world.curator, world.admin]
    for person, percent in zip(people * 2, (30, 60, 45, 80, 75, 90), strict=True):
        await person.run("forecast", id=54, probability=percent)
        world.clock.advance(days=4)
    await world.curator.run(
        "curate resolve",
        id=54,
        verdict="held-up",
        evidence="Still shut: https://example.org/tunnel",
    )


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the PATH")
async def test_every_page_fits_and_is_accessible_without_scripts_of_its_own(world, visitor):
    await furnish(world)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)

        async def look(width, scheme, paths):
            page = await browser.new_page(
                viewport={"width": width, "height": 800}, color_scheme=scheme
            )
            for path in paths:
                await page.goto(str(visitor.make_url(f"/home/{path}")))
                assert await page.evaluate("document.documentElement.scrollWidth") <= width, path
                found = await Axe().run(page)
                assert not found.violations_count, (path, found.generate_report())
            return page

        wide, _ = await asyncio.gather(
            look(1440, "light", PAGES[2::-2]), look(360, "dark", PAGES[1:])
        )
        await wide.keyboard.press("Tab")
        await wide.keyboard.press("Enter")
        await wide.keyboard.press("Tab")
        async with wide.expect_navigation():
            await wide.keyboard.press("Enter")
        assert "/home/s" in wide.url
