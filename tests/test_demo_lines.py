import pytest
from discord import AppCommandOptionType

from bot.demo.lines import read_line
from bot.domain.errors import Refusal
from cogs.add import add
from cogs.browse import ledger
from cogs.curate import merge

COMMANDS = {one.qualified_name: one for one in (add, ledger, merge)}
ENTITIES = {AppCommandOptionType.user: {"Mia": 7}}


@pytest.mark.parametrize(
    ("line", "name", "options"),
    [
        ("/Ledger certainty: 1  private:yes", "ledger", {"certainty": 1, "private": True}),
        ("/add Rule one: rest member:@mia", "add", {"quote": "Rule one: rest", "member": 7}),
        ("/add quote:See https://e.org", "add", {"quote": "See https://e.org"}),
        ('/curate merge speaker:"Al B" into:Al', "curate merge", {"speaker": "Al B", "into": "Al"}),
    ],
)
def test_a_line_is_read_as_a_command(line, name, options):
    assert read_line(line, COMMANDS, ENTITIES) == (name, options)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("/", "Type / to see every command"),
        ("/curate", "There is /curate merge"),
        ("/ledger certanty:1", "Did you mean certainty"),
        ("/ledger certainty:9", "from 1 to 5"),
        ("/ledger kind:joke", "takes one of"),
        ("/add member:Mia", "also needs quote:"),
        ("/add quote:Hi member:Bo", "takes one of Mia"),
    ],
)
def test_a_mistake_is_told_its_cure(line, cure):
    with pytest.raises(Refusal, match=cure):
        read_line(line, COMMANDS, ENTITIES)
