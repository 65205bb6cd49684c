"""Errors whose message is written for the person who caused them."""


class Refusal(Exception):
    """Something cannot be done. The message is plain text: the cause, then the way out."""


class NoSuchStatement(Refusal):
    """Worded the same for missing and hidden statements, so that it reveals neither."""

    def __init__(self, number: int) -> None:
        super().__init__(f"There is no statement #{number} here. Find one with /ledger or /wall.")


class Question(Refusal):
    """What an action is about to do. It goes ahead when called again with `agreed=` this text."""

    def __init__(self, words: str, yes: str) -> None:
        super().__init__(words)
        self.yes = yes


def ask(words: str, yes: str, agreed: str | None) -> None:
    """An answer counts only for the words that were shown."""
    if agreed != words:
        raise Question(words, yes)


class Erased(Refusal):
    def __init__(self) -> None:
        super().__init__("This server's data was erased a moment ago. Run the command again.")
