"""Errors whose message is written for the person who caused them."""


class Refusal(Exception):
    """Something cannot be done. The message is plain text: the cause, then the way out."""


class NoSuchStatement(Refusal):
    """Worded the same for missing and hidden statements, so that it reveals neither."""

    def __init__(self, number: int) -> None:
        super().__init__(f"There is no statement #{number} here. Find one with /ledger or /wall.")
