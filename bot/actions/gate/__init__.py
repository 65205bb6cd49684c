"""The one way in which a statement is listed or edited, whoever asks."""

from bot.actions.gate.proposed import AlsoWithAll, propose
from bot.actions.gate.rows import arrival, refuse_row, rule_on_row
from bot.actions.gate.single import (
    Also,
    NeedsOverride,
    add,
    change,
    rule_on_change,
    rule_on_new,
)

__all__ = [
    "Also",
    "AlsoWithAll",
    "NeedsOverride",
    "add",
    "arrival",
    "change",
    "propose",
    "refuse_row",
    "rule_on_change",
    "rule_on_new",
    "rule_on_row",
]
