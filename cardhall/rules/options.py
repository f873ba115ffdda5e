"""A game's options: what each may be, and its default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .errors import BadSetup

Options = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    default: bool | int | str
    help: str
    choices: tuple[str, ...] = ()
    least: int = 0
    most: int = 0
    label: str = ""
    """Its name in a form, in a player's words."""
    choice_labels: Mapping[str, str] = field(default_factory=dict, compare=False)
    house_rule: bool = False
    """Whether it departs from the printed rules."""

    def __post_init__(self) -> None:
        if not self.label:
            object.__setattr__(self, "label", self.name.replace("_", " ").capitalize())

    def few_values(self) -> Sequence[bool | int | str]:
        """Every value, if there are few enough to list in a form. Otherwise none."""
        if isinstance(self.default, bool):
            return True, False
        return self.choices or (range(self.least, self.most + 1) if self.most - self.least < 12 else ())

    def read(self, value: object) -> bool | int | str:
        """The value in its canonical form. Text is read as people type it on a command line."""
        text = str(value).strip().lower() if isinstance(value, str | int | float) else ""
        if isinstance(self.default, bool):
            if text not in ("true", "false"):
                raise ValueError("Must be true or false.")
            return text == "true"
        if isinstance(self.default, int):
            digits = text.removesuffix(".0")
            if not (
                digits.isascii() and digits.isdigit() and len(digits) < 10 and self.least <= int(digits) <= self.most
            ):
                raise ValueError(f"Must be a whole number from {self.least} to {self.most}.")
            return int(digits)
        if text not in self.choices:
            raise ValueError(f"Must be one of: {', '.join(self.choices)}.")
        return text


MAX_MOVES = Option(
    "max_moves",
    5000,
    "The match ends, ranked as it stands, after this many moves.",
    least=1,
    most=20_000,
    label="Move limit",
)


def read_options(known: Sequence[Option], given: Mapping[str, object]) -> Options:
    """Every option, with defaults filled in. Raises BadSetup naming each one that is wrong or unknown."""
    by_name = {option.name: option for option in known}
    options: Options = {option.name: option.default for option in known}
    errors = {}
    for name, value in given.items():
        if name not in by_name:
            errors[f"options.{name}"] = f"Unknown option. This game has: {', '.join(by_name)}."
            continue
        try:
            options[name] = by_name[name].read(value)
        except ValueError as problem:
            errors[f"options.{name}"] = str(problem)
    if errors:
        raise BadSetup(errors)
    return options
