import argparse
from functools import partial
from pathlib import Path
from typing import Final

from cardhall.bots.flip import master as flip_master
from cardhall.bots.flip.master.network import FlipNetwork
from cardhall.bots.uno import master as uno_master
from cardhall.bots.uno.master.hidden_network import HiddenNetwork
from cardhall.bots.uno.master.open_network import OpenNetwork
from cardhall.rules import get_game
from cardhall.rules.flip.game import Flip
from cardhall.rules.uno.classic.game import ClassicUno
from cardhall.rules.uno.flip.game import UnoFlip
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.power_grab.game import UnoPowerGrab

from . import flip, tables, uno, uno_flip
from .learning import Course, train

_UNO: Final = Path(uno_master.__file__).parent


def _one_sided(game: type[Uno], steps: int, keen_rival: bool) -> Course:
    network = partial(HiddenNetwork, game)
    return Course(network, partial(uno.play, keen_rival), _UNO / f"{game.slug}.weights", steps, trace=0.6)


COURSES: Final = {
    "uno-flip": Course(partial(OpenNetwork, UnoFlip), uno_flip.play, _UNO / "uno-flip.weights", steps=320, trace=0.7),
    "uno-power-grab": _one_sided(UnoPowerGrab, steps=70, keen_rival=False),
    # Two seats that may both draw by choice learn to hoard cards, which is poor practice for any other opponent.
    "uno": _one_sided(ClassicUno, steps=100, keen_rival=True),
    "flip": Course(
        partial(FlipNetwork, Flip),
        flip.play,
        Path(flip_master.__file__).with_name("flip.weights"),
        steps=120,
        trace=0.7,
        rate=4e-4,
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Make the weights of house:master.")
    parser.add_argument("game", choices=COURSES)
    parser.add_argument(
        "--steps", type=int, help="of a few thousand positions each (default: as for the shipped weights)"
    )
    parser.add_argument("--out", type=Path, help="the file to write (default: the one that the master reads)")
    parser.add_argument("--table", action="store_true", help="an UNO game's network for any table and any rules")
    asked = parser.parse_args()
    if asked.table:
        game = get_game(asked.game)
        if not issubclass(game, Uno):
            parser.error(f"{game.title} has no table network.")
        (asked.out or _UNO / f"{game.slug}-table.weights").write_bytes(
            tables.train(game, asked.steps or tables.STEPS[game.slug])
        )
        return
    course = COURSES[asked.game]
    (asked.out or course.weights).write_bytes(train(course, asked.steps or course.steps))


if __name__ == "__main__":
    main()
