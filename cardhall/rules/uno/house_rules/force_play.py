"""A seat that can play must."""

from cardhall.rules.options import Option

from ..game import HouseRule


class ForcePlay(HouseRule):
    __slots__ = ()

    option = Option(
        "force_play",
        False,
        "You may draw or pass only when you have nothing to play.",
        label="Play if you can",
        house_rule=True,
    )

    def _find_legal(self, seat: int) -> list[str]:
        legal = super()._find_legal(seat)
        if any(action.startswith("play") for action in legal):
            return [action for action in legal if action not in ("draw", "pass")]
        return legal
