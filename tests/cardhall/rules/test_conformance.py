"""What holds for every registered game, over whole matches."""

import json
from functools import cache
from random import Random
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardhall.rules import GAMES, OPEN, IllegalAction, MatchOver, tell
from tests.cardhall.rules.matches import matches, moves, position

pytestmark = pytest.mark.parametrize("slug", GAMES)
fields_of = cache(get_type_hints)


def cards(game):
    return sorted(bytes.fromhex("".join(game.save()["cards"])))


def conforms(value, hint):
    origin, args = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        fields = fields_of(hint)
        return value.keys() == fields.keys() and all(conforms(value[key], fields[key]) for key in fields)
    if origin in (Union, UnionType):
        return any(conforms(value, arg) for arg in args)
    if origin is list:
        return type(value) is list and all(conforms(item, args[0]) for item in value)
    return value in args if origin is Literal else type(value) is hint


def scribble_on(data):
    for value in list(data.values() if isinstance(data, dict) else data):
        if isinstance(value, dict | list):
            scribble_on(value)
    data.clear()


def test_every_card_is_in_exactly_one_place(slug):
    deck = cards(matches(slug)[0].dealt)
    assert all(cards(move.after) == deck for move in moves(slug))


def test_a_match_has_a_seat_to_act_until_it_is_over(slug):
    for move in moves(slug):
        game = move.before
        assert game.to_act
        assert all(game.default_action(seat) in game.legal(seat) for seat in game.to_act)


def test_nothing_is_legal_after_the_end(slug):
    for match in matches(slug):
        last = match.moves[-1]
        assert last.after.to_act == []
        assert not any(last.after.legal(seat) for seat in range(last.after.seats))
        assert last.events[-1]["type"] == "match_ended"
        assert last.after.result == last.after.standing(last.events[-1]["ending"])
        with pytest.raises(MatchOver):
            last.after.apply(last.seat, last.action)


def test_every_legal_action_is_listed_once_in_order_and_applies(slug):
    every = set(GAMES[slug].every_action())
    for move in moves(slug)[::2]:
        for seat in range(move.before.seats):
            legal = move.before.legal(seat)
            assert legal == sorted(every.intersection(legal))
            assert all(move.before.copy().apply(seat, action) for action in legal)


def test_any_other_action_is_refused_and_changes_nothing(slug):
    rng, every = Random(0), [*GAMES[slug].every_action(), "", "play", "keep", "color"]
    for move in moves(slug)[::3]:
        game = move.before.copy()
        for seat in (move.seat, rng.randrange(game.seats), -1, game.seats):
            for action in sorted({move.action, *rng.sample(every, 3)} - set(game.legal(seat))):
                game.shown_action(action)
                with pytest.raises(IllegalAction) as refusal:
                    game.apply(seat, action)
                assert refusal.value.legal == game.legal(seat)
        assert game.save() == move.before.save()


def test_a_saved_game_and_a_copy_go_on_as_the_game_did(slug):
    for move in moves(slug):
        loaded = GAMES[slug].load(json.loads(json.dumps(move.before.save())))
        for twin in (loaded, move.before.copy()):
            assert twin.to_act == move.before.to_act
            assert twin.apply(move.seat, move.action) == move.events
            assert twin.save() == move.after.save()
    for match in matches(slug):
        ended = match.moves[-1].after
        loaded = GAMES[slug].load(json.loads(json.dumps(ended.save())))
        assert (loaded.result, position(loaded)) == (ended.result, position(ended))


def test_the_seed_and_the_moves_give_the_match_again(slug):
    for match in matches(slug):
        game, events = GAMES[slug].start(match.dealt.seats, match.seed, match.dealt.options)
        assert events == match.deal_events
        assert all(game.apply(move.seat, move.action) == move.events for move in match.moves)


def test_a_save_stays_small(slug):
    assert max(len(json.dumps(move.after.save())) for move in moves(slug)[::5]) < 900


def test_what_a_game_hands_out_is_not_its_own_state(slug):
    for move in moves(slug)[::10]:
        game = move.before.copy()
        scribble_on([game.apply(move.seat, move.action), game.save(), position(game)])
        assert (game.save(), position(game)) == (move.after.save(), position(move.after))


def test_views_and_events_have_their_declared_types(slug):
    rules, rng = GAMES[slug], Random(0)
    types = {get_args(fields_of(hint)["type"])[0]: hint for hint in rules.event_types}
    seen = set()
    for match in matches(slug):
        for game, events in [(match.dealt, match.deal_events), *((move.after, move.events) for move in match.moves)]:
            viewer = rng.choice([None, OPEN, *range(game.seats)])
            if rng.random() < 0.1 or game.result:
                assert conforms(game.view(viewer), rules.view_type), game.view(viewer)
            for event in tell(events, viewer):
                assert conforms(event, types[event["type"]]), event
                seen.add(event["type"])
    assert seen == set(types)


def test_a_sample_agrees_with_the_seat_and_can_be_played_on(slug):
    rules, rng = GAMES[slug], Random(0)
    deck = cards(matches(slug)[0].dealt)
    for match in matches(slug):
        seat = rng.randrange(match.dealt.seats)
        told = tell(match.deal_events, seat)
        for move in match.moves:
            game = move.before
            if rng.random() < 0.15:
                for events in (told, told[-5:], []):
                    sample = rules.sample(seat, game.view(seat), game.options, events, rng)
                    assert (sample.view(seat), cards(sample)) == (game.view(seat), deck)
                    if events is told and seat in game.to_act:
                        assert (sample.to_act, sample.legal(seat)) == (game.to_act, game.legal(seat))
                    sample.apply(sample.to_act[0], rng.choice(sample.legal(sample.to_act[0])))
            told += tell(move.events, seat)


def test_an_action_is_read_in_any_case_and_spacing(slug):
    rules = GAMES[slug]
    for action in rules.every_action():
        assert rules.canonical(action) == action
        assert rules.canonical(f"\ufeff {action.upper().replace(' ', '  ')}\r\n") == action


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(data=st.data())
def test_any_text_at_all_is_either_legal_or_refused(slug, data):
    game = matches(slug)[0].dealt.copy()
    words = st.sampled_from(" ".join(game.every_action()).split()) | st.text(max_size=5)
    action = game.canonical(" ".join(data.draw(st.lists(words, max_size=5))))
    game.shown_action(action)
    seat = game.to_act[0]
    if action in game.legal(seat):
        assert game.apply(seat, action)
    else:
        with pytest.raises(IllegalAction):
            game.apply(seat, action)
