"""The games that the site can draw. Each has a board in games/stage.js and a template in games/rules/."""

from typing import NamedTuple

from cardhall.rules import GAMES, Game


class Showcase(NamedTuple):
    rules: type[Game]
    pitch: str
    cards: tuple[str, ...]

    @property
    def slug(self) -> str:
        return self.rules.slug

    @property
    def title(self) -> str:
        return self.rules.title

    @property
    def seats(self) -> str:
        least, most = self.rules.min_seats, self.rules.max_seats
        return str(least) if least == most else f"{least} to {most}"

    @property
    def how_to_play(self) -> str:
        return f"games/rules/{self.slug}.html"


CATALOGUE = {
    showcase.slug: showcase
    for showcase in (
        Showcase(
            GAMES["uno-flip"],
            "Every card has a dark side, and everyone can see yours but you.",
            ("blue-7", "yellow-draw-one", "red-flip", "teal-draw-five", "pink-9"),
        ),
        Showcase(
            GAMES["uno-power-grab"],
            "Grab towers to block attacks. Hold all four and drop to one card.",
            ("red-1-u", "blue-6-n", "wild-grab", "green-3-o", "yellow-8-bang"),
        ),
        Showcase(
            GAMES["flip"],
            "No turns. One up or one down, as fast as you can see it.",
            ("9c", "10d", "joker", "qs", "kh"),
        ),
    )
}
