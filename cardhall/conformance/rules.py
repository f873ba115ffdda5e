"""What holds for every game, over whole matches."""

import json
from functools import cache
from random import Random
from types import UnionType
from typing import Any, ClassVar, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from cardhall.rules import OPEN, IllegalAction, MatchOver, tell

from .base import Checks, cards, position, refusal

fields_of = cache(get_type_hints)


def conforms(value: Any, hint: Any) -> bool:
    origin, args = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        fields = fields_of(hint)
        has_fields = type(value) is dict and hint.__required_keys__ <= value.keys() <= fields.keys()
        return has_fields and all(conforms(value[key], fields[key]) for key in value)
    if origin in (Union, UnionType):
        return any(conforms(value, arg) for arg in args)
    if origin is list:
        return type(value) is list and all(conforms(item, args[0]) for item in value)
    if origin is dict:
        return type(value) is dict and all(conforms(item, args[1]) for item in value.values())
    return value in args if origin is Literal else type(value) is hint


def scribble_on(data: dict[Any, Any] | list[Any]) -> None:
    for value in list(data.values() if isinstance(data, dict) else data):
        if isinstance(value, dict | list):
            scribble_on(value)
    data.clear()


class RulesChecks(Checks):
    largest_save: ClassVar[int] = 840
    """In characters of JSON, without the options. A server stores the save after every move."""

    def test_every_card_is_in_exactly_one_place(self) -> None:
        deck = cards(self.matches()[0].dealt)
        assert all(cards(move.after) == deck for move in self.moves())

    def test_a_match_has_a_seat_to_act_until_it_is_over(self) -> None:
        for move in self.moves():
            game = move.before
            assert game.to_act
            assert all(game.default_action(seat) in game.legal(seat) for seat in game.to_act)

    def test_nothing_is_legal_after_the_end(self) -> None:
        for match in self.matches():
            last = match.moves[-1]
            assert last.after.to_act == []
            assert not any(last.after.legal(seat) for seat in range(last.after.seats))
            assert last.events[-1]["type"] == "match_ended"
            assert last.after.result == last.after.standing(last.events[-1]["ending"])
            assert isinstance(refusal(last.after, last.seat, last.action), MatchOver)

    def test_every_legal_action_is_listed_once_in_order_and_applies(self) -> None:
        every = set(self.game.every_action())
        for move in self.moves()[::2]:
            for seat in range(move.before.seats):
                legal = move.before.legal(seat)
                assert legal == sorted(every.intersection(legal))
                assert all(move.before.copy().apply(seat, action) for action in legal)

    def test_any_other_action_is_refused_and_changes_nothing(self) -> None:
        rng, every = Random(0), [*self.game.every_action(), "", "play", "keep", "color"]
        for move in self.moves()[::3]:
            game = move.before.copy()
            for seat in (move.seat, rng.randrange(game.seats), -1, game.seats):
                for action in sorted({move.action, *rng.sample(every, 3)} - set(game.legal(seat))):
                    game.shown_action(action)
                    refused = refusal(game, seat, action)
                    assert isinstance(refused, IllegalAction)
                    assert refused.legal == game.legal(seat)
            assert game.save() == move.before.save()

    def test_a_saved_game_and_a_copy_go_on_as_the_game_did(self) -> None:
        for move in self.moves():
            loaded = self.game.load(json.loads(json.dumps(move.before.save())))
            for twin in (loaded, move.before.copy()):
                assert twin.to_act == move.before.to_act
                assert twin.apply(move.seat, move.action) == move.events
                assert twin.save() == move.after.save()
        for match in self.matches():
            ended = match.moves[-1].after
            loaded = self.game.load(json.loads(json.dumps(ended.save())))
            assert (loaded.result, position(loaded)) == (ended.result, position(ended))

    def test_the_seed_and_the_moves_give_the_match_again(self) -> None:
        for match in self.matches():
            game, events = self.game.start(match.dealt.seats, match.seed, match.dealt.options)
            assert events == match.deal_events
            assert all(game.apply(move.seat, move.action) == move.events for move in match.moves)

    def test_a_save_stays_small(self) -> None:
        assert (
            max(len(json.dumps(move.after.save() | {"options": {}})) for move in self.moves()[::5]) < self.largest_save
        )

    def test_what_a_game_hands_out_is_not_its_own_state(self) -> None:
        for move in self.moves()[::10]:
            game = move.before.copy()
            scribble_on([game.apply(move.seat, move.action), game.save(), position(game)])
            assert (game.save(), position(game)) == (move.after.save(), position(move.after))

    def test_views_and_events_have_their_declared_types(self) -> None:
        rules, rng = self.game, Random(0)
        types = {get_args(fields_of(hint)["type"])[0]: hint for hint in rules.event_types}
        seen: set[str] = set()
        for match in self.matches():
            for game, events in [
                (match.dealt, match.deal_events),
                *((move.after, move.events) for move in match.moves),
            ]:
                viewer = rng.choice([None, OPEN, *range(game.seats)])
                if rng.random() < 0.1 or game.result:
                    assert conforms(game.view(viewer), rules.view_type), game.view(viewer)
                for event in tell(events, viewer):
                    assert conforms(event, types[event["type"]]), event
                    seen.add(event["type"])
        assert seen == set(types)

    def test_a_sample_agrees_with_the_seat_and_can_be_played_on(self) -> None:
        rules, rng = self.game, Random(0)
        deck = cards(self.matches()[0].dealt)
        for match in self.matches():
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

    def test_an_action_is_read_in_any_case_and_spacing(self) -> None:
        rules = self.game
        for action in rules.every_action():
            assert rules.canonical(action) == action
            assert rules.canonical(f"\ufeff {action.upper().replace(' ', '  ')}\r\n") == action
