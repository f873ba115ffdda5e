"""The UNO master. It plays by networks that `python -m training` learned from self-play."""

from cardhall.bots.turn import Turn
from cardhall.rules import get_game

from . import hidden_search, open_search, table_search
from .hidden_network import HiddenNetwork
from .open_network import OpenNetwork
from .table_network import TableNetwork


def load() -> None:
    for slug, for_two in (("uno", HiddenNetwork), ("uno-flip", OpenNetwork), ("uno-power-grab", HiddenNetwork)):
        for_two.trained(slug)
        TableNetwork.trained(slug)


def choose(turn: Turn) -> str | None:
    legal = turn.legal
    if call := next((action for action in ("uno", "catch") if action in legal), None):
        return call
    actions = [action for action in legal if action + " uno" not in legal]
    if len(actions) == 1:
        return actions[0]
    if not _is_as_trained(turn):
        return table_search.choose(turn, actions)
    return open_search.choose(turn, actions) if turn.game == "uno-flip" else hidden_search.choose(turn, actions)


def _is_as_trained(turn: Turn) -> bool:
    """Whether two seats play by the printed rules. The size of the deal changes nothing once it is dealt."""
    rules = [option for option in get_game(turn.game).known_options if option.house_rule and option.name != "hand_size"]
    printed = all(turn.options.get(option.name, option.default) == option.default for option in rules)
    return printed and turn.options["reverse_skips"] and len(turn.view["counts"]) == 2
