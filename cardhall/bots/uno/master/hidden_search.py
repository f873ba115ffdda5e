"""The master in two-seat UNO and Power Grab."""

from collections.abc import Sequence
from typing import Final

from cardhall.bots.search import remembered
from cardhall.bots.turn import Turn
from cardhall.rules.uno.recall import since_last

from .bluffs import challenge_rate, should_challenge
from .hidden_hand import Odds, Reading
from .hidden_network import HiddenNetwork
from .hidden_plan import Plan, odds_in, position_in

TURNS: Final = 200  # planned for each action, at most


def choose(turn: Turn, actions: Sequence[str]) -> str:
    network, events = HiddenNetwork.trained(turn.game), remembered(turn)
    reading = Reading(network.masks, turn.seat)
    reading.read(since_last(events, "round_started"))
    position = position_in(turn.view, reading)
    odds = odds_in(position, reading)
    if "challenge" in actions:
        hand, color = reading.before_wild
        holds = 1 - Odds(hand, odds.unseen).lacks(color, len(hand))
        return "challenge" if should_challenge(holds, 1 - turn.seat, events) else "accept"
    challenges = challenge_rate(1 - turn.seat, events)

    def worth(action: str) -> float:
        plan = Plan(network, odds, challenges, TURNS, turn.rng)
        return plan.draw(position) if action == "draw" else plan.value(position, action)

    return max(actions, key=worth)
