import pytest

from tests.support.browser import CHROMIUM, open_demo


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the PATH")
def test_a_newcomer_tries_the_demo():
    with open_demo() as demo:
        demo.shows("Today's wisdom")
        demo.shows("Prediction #54 is due")
        demo.run("ledger", certainty=1, debate=5)
        demo.shows("The Ledger · 1 statement")
        demo.press("Held up")
        demo.shows("Only curators can do that")
        demo.become("Curator")
        demo.press("Held up")
        demo.answer("A button was pressed")
        demo.shows("held up 1 of 1")
