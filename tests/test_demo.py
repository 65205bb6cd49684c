import pytest

from bot.demo import FIRST_LINES
from tests.support.browser import CHROMIUM, open_demo


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the PATH")
def test_a_newcomer_tries_the_demo():
    with open_demo() as demo:
        demo.shows("Today's wisdom")
        demo.shows("Prediction #54 is due")
        demo.has_in_view("/ledger certainty:1 debate:5")
        demo.type("/ledger certainty:1 debate:5")
        demo.has_in_view("The Ledger · 1 statement")
        answers = ["Quotation", "Prediction #55", "Sent #56", "most certain first"]
        for line, answer in zip(FIRST_LINES[1:], answers, strict=True):
            demo.paste(line)
            demo.has_in_view(answer)
        demo.paste("/ledgr certainty:1")
        demo.has_in_view("Did you mean /ledger?")
        demo.run("statement", id=55)
        demo.has_in_view("added by @Member")
        demo.press("Held up")
        demo.has_in_view("Only curators can do that")
        demo.become("Curator")
        demo.press("Held up")
        demo.answer("A button was pressed")
        demo.has_in_view("held up 1 of 1")
        demo.paste("/setup curators role:@Curators")
        demo.has_in_view("@Curators")
        demo.paste(demo.channel.locator("code", has_text="/podcast follow").inner_text())
        demo.has_in_view("Following The Made-up Podcast")
        demo.shows("1 new episode")
        demo.press("Review")
        demo.has_in_view("Review #56")
        demo.press("Skip")
        demo.shows("Review #57")
        demo.press("Approve")
        demo.shows("Approved #57")
