"""What a sample takes from the events, beyond the view."""

from random import Random

from cardhall.rules import tell
from tests.cardhall.rules.matches import matches
from tests.cardhall.rules.positions import flip, of_type, play, power_grab


def samples(game, seat, events, count=20):
    rng = Random(0)
    return [game.sample(seat, game.view(seat), game.options, tell(events, seat), rng) for _ in range(count)]


def test_hidden_cards_differ_from_sample_to_sample():
    game = power_grab("red-1 red-2", "blue-1 blue-2 blue-3")
    assert len({bytes(sample.hands[1]) for sample in samples(game, 0, [])}) == 20


def test_discards_stay_where_they_were_played_through_flips_and_reshuffles():
    for match in matches("uno-flip"):
        game = match.moves[-1].before
        (sample,) = samples(game, 0, match.deal_events + [e for move in match.moves[:-1] for e in move.events], count=1)
        for card, guess in zip(game.discard, sample.discard, strict=True):
            assert any(side.names[card] == side.names[guess] for side in game.sides)


def test_a_hand_seen_in_a_challenge_is_remembered_less_what_it_played():
    game = power_grab("wild-draw-four blue-1 blue-2 green-3", "red-9")
    events = play(game, "play wild-draw-four blue", "challenge", "play blue-1")
    assert all(sorted(sample.view(0)["hand"]) == ["blue-2", "green-3"] for sample in samples(game, 1, events))


def test_a_wild_draw_is_judged_by_the_colour_that_it_was_played_on():
    game = power_grab("wild-draw-four green-1 blue-2", "green-7 red-9 red-8", current=1)
    events = play(game, "play green-7", "play wild-draw-four blue")
    assert all(of_type(play(sample, "challenge"), "challenged")[0]["guilty"] for sample in samples(game, 0, events))


def test_flip_cards_put_under_a_deck_are_known():
    for match in matches("flip"):
        events = list(match.deal_events)
        for move in match.moves:
            events += move.events
            if not move.after.result and (calls := of_type(move.events, "flip_called")):
                (sample,) = samples(move.after, 0, events, count=1)
                loser, taken = calls[0]["target"], len(calls[0]["cards"])
                assert sample.decks[loser][-taken:] == move.after.decks[loser][-taken:]
                assert sample.piles == move.after.piles


def test_the_other_seats_choice_in_a_beat_is_guessed_at():
    game = flip(["6h 10c", "8d 2d"], ["7c", "jd"], pace="beats")
    events = game.apply(0, "play 6h 0")
    assert {sample.choices[0] for sample in samples(game, 1, events)} == {"play 6h 0", "play 10c 1"}
    assert {sample.choices[0] for sample in samples(game, 0, events)} == {"play 6h 0"}
