"""Self-play of two-seat UNO and Power Grab, each seat knowing only what it is told."""

from functools import partial
from random import Random
from typing import Final

from cardhall.bots.simple import keen_actions
from cardhall.bots.uno.master.cards import payoff
from cardhall.bots.uno.master.hidden_hand import Reading
from cardhall.bots.uno.master.hidden_network import HiddenNetwork
from cardhall.bots.uno.master.hidden_plan import BIG_WIN, Plan, odds_in, position_in
from cardhall.rules.events import tell

from .learning import Episode

EXPLORING: Final = 0.02
CHALLENGES: Final = 0.4
TURNS: Final = 6


def play(keen_rival: bool, player: HiddenNetwork, lister: HiddenNetwork, keen: bool, rng: Random) -> list[Episode]:
    """One round, as each seat saw it whenever it drew or handed over the turn.

    With `keen_rival`, seat 1 always plays when it can, as most players do, and only seat 0 is learned from.
    """
    rival = 1 if keen_rival and not keen else None
    game, events = player.game.start(2, rng.randbytes(32), {"target_score": 1, "max_moves": 600})
    readings, episodes = [Reading(lister.masks, seat) for seat in (0, 1)], [Episode([], []), Episode([], [])]
    events, read = list(events), [0, 0]
    while game.result is None:
        seat = game.current
        if game.phase == "challenge":
            events += game.apply(seat, "challenge" if rng.random() < CHALLENGES else "accept")
            continue
        reading, legal = readings[seat], game.legal(seat)
        reading.read(tell(events[read[seat] :], seat))
        read[seat] = len(events)
        position = position_in(game.view(seat), reading)
        odds = odds_in(position, reading)
        plan = Plan(player, odds, CHALLENGES, TURNS, rng)
        actions = [action for action in legal if not action.endswith("uno") and action != "catch"]
        if keen or seat == rival:
            actions = keen_actions(actions)
        if len(actions) == 1 or rng.random() < EXPLORING:
            action = rng.choice(actions)
        else:
            action = max(actions, key=partial(plan.value, position))
        events += game.apply(seat, action)
        handed_over = game.current != seat and game.phase == "play"
        if game.result is None and seat != rival and (action == "draw" or handed_over):
            if action not in ("draw", "pass"):
                position = position_in(game.view(seat), reading)
            episodes[seat].inputs.append(lister.total(position, odds, action == "draw"))
            episodes[seat].signs.append(1)
    if game.result.ending == "won":
        for score, episode in zip(game.scores, episodes, strict=True):
            episode.payoff = payoff(max(game.scores), BIG_WIN) * (1 if score else -1)
    return episodes
