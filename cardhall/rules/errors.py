"""What the rules refuse. Each error has a stable `code`, and leaves the game as it was."""

from typing import ClassVar


class RulesError(Exception):
    code: ClassVar[str]


class BadSetup(RulesError, ValueError):
    """A game, seat count, seed or option that no match can start with. `errors` says what is wrong with each field."""

    code = "invalid"

    def __init__(self, errors: dict[str, str]) -> None:
        super().__init__(errors)
        self.errors = errors

    def __str__(self) -> str:
        return " ".join(f"{field}: {problem}" for field, problem in self.errors.items())


class IllegalAction(RulesError):
    code = "illegal_action"

    def __init__(self, seat: int, action: str, legal: list[str]) -> None:
        super().__init__(seat, action, legal)
        self.seat, self.action, self.legal = seat, action, legal

    def __str__(self) -> str:
        choices = (
            f"Choose one of: {', '.join(self.legal)}." if self.legal else "It has no legal action until another moves."
        )
        return f"Seat {self.seat} can't play {self.action!r} now. {choices}"


class MatchOver(RulesError):
    code = "not_active"

    def __str__(self) -> str:
        return "The match is over."
