"""Whether a bot answers as a house bot or the starter does.

The bot is asked about fixed positions, which were chosen because sensible players disagree about them. They and the
known bots' answers are in `likeness.json`, which `python -m training.likeness` writes.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files
from typing import Any, NamedTuple, TypedDict

from .bots.asking import ask
from .bots.match import BotMatch
from .bots.runners import Runner
from .bots.simple import choose_eagerly
from .bots.turn import Position, ToldLog, Turn, TurnBuilder, position_at
from .gauntlet import SHARED_DEAL
from .rules import get_game

ALIKE = 0.9
"""The least share of answers in common for which a bot is named."""
_FEWEST_ANSWERS = 60
# The questions end once a stretch of them has this many more timeouts than answers. A copy of the master reaches 3.
_MOST_BEHIND = 10


class Likeness(TypedDict):
    bot: str
    """A house bot's name, or `starter`."""
    share: float


class Question(NamedTuple):
    position: Position
    log: ToldLog
    """The whole match's. The seat is shown the first `seq` entries."""
    seq: int

    def turn(self, builder: TurnBuilder) -> Turn:
        return builder.turn(self.position, lambda: self.log[: self.seq], self.seq)


def plays_like(new_runner: Callable[[], Runner], games: Iterable[str]) -> dict[str, Likeness]:
    """By game, for the games in which it plays like a known bot. `new_runner` starts the bot afresh for a match."""
    shares = {game: _shares_in(game, new_runner) for game in games if game in _stored()}

    def merit(game: str, bot: str) -> tuple[float, int]:
        # Two known bots may answer alike in one game, as the starter and house:eager do in Flip.
        return shares[game][bot], sum(bot in alike for alike in shares.values())

    best = {game: max(alike, key=partial(merit, game)) for game, alike in shares.items() if alike}
    return {game: {"bot": bot, "share": round(shares[game][bot], 2)} for game, bot in best.items()}


def _shares_in(game: str, new_runner: Callable[[], Runner]) -> dict[str, float]:
    """The known bots that it is like, with their shares. It stops asking once there can be none.

    A known bot has several rows of answers if `turn.rng` can change them, and None where a row says nothing.
    """
    rows = _stored()[game]["answers"]
    sizes = [sum(choice is not None for choice in row["choices"]) for row in rows]
    misses, behind = [0] * len(rows), 0
    shares: dict[str, float] = {}
    for number, choice in enumerate(_choices(game, new_runner)):
        behind = behind + 1 if choice is None else max(0, behind - 1)
        if behind == _MOST_BEHIND:
            return {}
        shares = {}
        for place, row in enumerate(rows):
            if (known := row["choices"][number]) is not None:
                sizes[place] -= choice is None
                misses[place] += choice not in (None, known)
            if sizes[place] >= _FEWEST_ANSWERS and (share := 1 - misses[place] / sizes[place]) >= ALIKE:
                shares[row["bot"]] = max(shares.get(row["bot"], 0), share)
        if not shares:
            break
    return shares


def _choices(game: str, new_runner: Callable[[], Runner]) -> Iterator[int | None]:
    """The place of each answer among the legal actions, or -1 for a mistake. The answers don't change the match.

    A timeout is None, and counts neither way: so many hard positions in a row can use up a copy of the master's fuel.
    """
    for match in range(len(_stored()[game]["asked"])):
        builder = TurnBuilder(SHARED_DEAL)
        with closing(new_runner()) as runner:
            for question in _asked(game, match):
                action, _, mistake = ask(runner, question.turn(builder))
                if mistake or action is None:
                    yield None if mistake and mistake.is_timeout else -1
                else:
                    yield question.position["legal"].index(action)


@cache
def _asked(game: str, match: int) -> Sequence[Question]:
    seqs = _stored()[game]["asked"][match]
    return [question for question in questions(game, match) if question.seq in seqs]


def questions(game: str, match: int) -> list[Question]:
    """The turns of one seat that have a choice in them, in a fixed match between two eager players."""
    rules, watched, positions = get_game(game), match % 2, []
    played = BotMatch(rules, 2, sha256(b"likeness:%d" % match).digest(), rules.rated_options)
    while (seat := played.next_to_ask()) is not None:
        turn = played.turn(seat)
        if seat == watched and turn.due and len(turn.legal) > 1:
            positions.append((position_at(played.referee, seat, played.seed), played.referee.seq))
        if (action := choose_eagerly(turn)) is not None:
            played.move(seat, action)
    return [Question(position, played.log_told_to(watched), seq) for position, seq in positions]


@cache
def _stored() -> Mapping[str, Any]:
    stored: Mapping[str, Any] = json.loads(files("cardhall").joinpath("likeness.json").read_bytes())
    return stored
