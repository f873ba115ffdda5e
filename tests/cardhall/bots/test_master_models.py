"""The cut-down games that the master searches in, move for move against the engine."""

from random import Random

import pytest

from cardhall.bots.flip.master import model as flip_model
from cardhall.bots.simple import keen_actions
from cardhall.bots.uno.master import hidden_plan, open_model
from cardhall.bots.uno.master.cards import cards_in
from cardhall.bots.uno.master.hidden_hand import Reading
from cardhall.bots.uno.master.hidden_network import HiddenNetwork
from cardhall.rules import GAMES, tell
from cardhall.rules.flip.cards import PLAYS
from training.uno_flip import actions_of


def positions(slug, seeds, **options):
    """Each position of some keenly played two-seat games, with the events so far."""
    for seed in range(seeds):
        rng = Random(seed)
        game, events = GAMES[slug].start(2, rng.randbytes(32), options)
        while game.result is None:
            yield game, events
            seat = game.to_act[0]
            events = events + game.apply(seat, rng.choice(keen_actions(game.legal(seat))))


def is_bluff(game, action):
    play = game.plays.get(action)
    colors = [game.side.faces[card].color for card in game.hands[game.current]]
    return bool(play and play.face.is_wild_draw and game.color in colors)


def honest_turns(game):
    """Each way to take a whole turn, as its actions and the game after them."""
    for action in game.legal(game.current):
        if action.endswith("uno") or action in ("catch", "challenge") or is_bluff(game, action):
            continue
        after = game.copy()
        after.apply(game.current, action)
        if after.result or after.phase == "play":
            yield (action,), after
        else:
            yield from (((action, *more), end) for more, end in honest_turns(after))


def test_the_uno_flip_model_has_the_engines_moves_and_their_results():
    kinds = set()
    for game, _ in positions("uno-flip", 12, target_score=1):
        if game.phase != "play" or len(game.draw_pile) < 8:
            continue
        start, piles, modelled = open_model.position_of(game), open_model.piles_of(game), {}
        for move in open_model.moves(start, piles):
            actions, (*_, sign, after) = actions_of(start, move), move
            # A last card ends the round before any colour is named or any draw accepted.
            went_out = not (after[0] and after[1])
            modelled.setdefault(actions[:1] if went_out else actions, []).append((sign, after))
        real = dict(honest_turns(game))
        assert set(modelled) == set(real)
        for actions, end in real.items():
            if end.result:
                assert all(not (after[0] and after[1]) for _, after in modelled[actions])
            elif not any("wild-draw-color" in action for action in actions):
                sign, (*table, _, _) = 1 if end.current == game.current else -1, open_model.position_of(end)
                next_card = end.draw_pile[-1]
                found = [(each, list(after[:6]), piles[after[2]][after[6]]) for each, after in modelled[actions]]
                assert (sign, table, next_card) in found
            kinds.update(game.plays[action].face.kind for action in actions if action in game.plays)
    assert kinds == {face.kind for face in GAMES["uno-flip"].faces.values()}


@pytest.mark.parametrize("slug", ["uno", "uno-power-grab"])
def test_a_plan_foresees_what_each_play_does_and_counts_the_discards(slug):
    rules, kinds = GAMES[slug], set()
    network = HiddenNetwork.trained(slug)
    for game, events in positions(slug, 10, target_score=1):
        if game.phase != "play":
            continue
        seat, reading = game.current, Reading(network.masks, game.current)
        reading.read(tell(events, seat))
        assert len(reading.hand) == len(game.hands[1 - seat])
        if not any(event.get("event", event)["type"] == "kept" for event in events):
            assert sorted(game.side.show(cards_in(reading.discards))) == sorted(game.side.show(game.discard))
        start = hidden_plan.position_in(game.view(seat), reading)
        plan = hidden_plan.Plan(network, hidden_plan.odds_in(start, reading), 0, 0, Random(0))
        legal = [action for action in game.legal(seat) if action in rules.plays and not action.endswith("uno")]
        assert sorted(map(str, plan.plays(start))) == legal
        for action in legal:
            end = game.copy()
            end.apply(seat, action)
            if end.phase == "challenge":
                end.apply(1 - seat, "accept")
            foreseen, again = plan.after(start, rules.plays[action])
            if end.result:
                assert not foreseen.hand
            elif foreseen.towers == 0b1111:
                assert end.phase == "keep" or len(end.hands[seat]) == 1
            else:
                real = hidden_plan.position_in(end.view(seat), reading)
                assert (foreseen[1:], again) == (real[1:], end.current == seat)
                assert sorted(game.side.show(cards_in(foreseen.hand))) == sorted(end.view(seat)["hand"])
            kinds.add(rules.plays[action].face.kind)
    assert kinds == {face.kind for face in rules.faces.values()}


def test_the_flip_model_has_the_engines_plays_and_each_way_that_a_beat_can_end():
    kinds = set()
    for game, _ in positions("flip", 6, pace="beats"):
        if any(game.choices) or "flip" in game.legal(0):
            continue
        start = flip_model.position_of(game, 0)
        # Of cards with one rank, the model plays the first in the row.
        actions = [{}, {}]
        for seat in (0, 1):
            for action in sorted(game.legal(seat), key=lambda action: game.rows[seat].index(PLAYS[action][0])):
                actions[seat].setdefault((flip_model.RANK[PLAYS[action][0]], PLAYS[action][1]), action)
            assert set(flip_model.plays(start[seat], *start[2:])) == set(actions[seat] or [None])
        for own in actions[0] or [None]:
            for other in actions[1] or [None]:
                ends = set()
                for lot in range(12 if own and other else 1):
                    end = game.copy()
                    end.shuffles += lot
                    for seat, play in enumerate((own, other)):
                        kinds.update(event["type"] for event in (end.apply(seat, actions[seat][play]) if play else ()))
                    ends.add(flip_model.position_of(end, 0))
                assert ends == set(flip_model.outcomes(start, own, other))
    assert kinds >= {"missed", "row_swapped", "laid", "match_ended"}
