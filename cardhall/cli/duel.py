"""Finding out on this machine whether one bot is better than another."""

from typing import Annotated

import typer

from cardhall.errors import KitError
from cardhall.gauntlet import SHARED_DEAL
from cardhall.local.arena import Played
from cardhall.local.series import DuelSeries
from cardhall.stats.sprt import Pairs, Sprt

from .output import say, show_json
from .series import SeedOption, SeriesOptions, SeriesRun


def duel(
    given: SeriesOptions,
    new: Annotated[str, typer.Argument(metavar="A", help="The bot that you hope is better.")],
    old: Annotated[str, typer.Argument(metavar="B", help="The bot to beat.")],
    elo0: Annotated[float, typer.Option(metavar="ELO", help="A lead this small is no gain.")] = 0,
    elo1: Annotated[float, typer.Option(metavar="ELO", help="A lead this large is a gain.")] = 20,
    alpha: Annotated[float, typer.Option(metavar="P", help="The risk of seeing a gain that isn't there.")] = 0.05,
    beta: Annotated[float, typer.Option(metavar="P", help="The risk of missing one that is.")] = 0.05,
    max_matches: Annotated[int, typer.Option(min=1, metavar="N", help="Give up undecided after this many.")] = 20_000,
    seats: Annotated[int, typer.Option(metavar="N", help="Seats at the table. The bots take alternate ones.")] = 2,
    seed: SeedOption = None,
) -> None:
    """Find out whether A is better than B: with no server, play each deal from both seats until that is clear."""
    try:
        test = Sprt(elo0, elo1, alpha, beta)
    except ValueError as problem:
        raise KitError(str(problem)) from None
    run = SeriesRun(given.series(DuelSeries, [new, old], seats, seed, told_match=SHARED_DEAL))
    pairs, points = Pairs(), []

    def is_decided(played: Played) -> bool:
        nonlocal pairs
        points.append(played.points(0))
        if len(points) % 2:
            return False
        pairs = pairs.plus(sum(points[-2:]))
        return test.verdict_at(test.llr_of_pairs(pairs)) is not None

    run.play(2 * max(1, max_matches // 2), given.jobs, lambda: _evidence(test, pairs), is_decided)
    (ours, theirs), llr = run.results.records, test.llr_of_pairs(pairs)
    verdict = test.verdict_at(llr)
    if given.as_json:
        elo, low, high = pairs.elo
        asked = {"elo0": elo0, "elo1": elo1, "alpha": alpha, "beta": beta, "bounds": test.bounds}
        found = {"llr": llr, "elo": elo, "elo_interval": [low, high], "pairs": pairs._asdict()}
        show_json({"verdict": verdict, **found, **asked, **run.describe()})
    else:
        verdicts = {
            "h1": f"{ours.bot} is better than {theirs.bot}"
            if elo0 == 0
            else f"{ours.bot}'s lead over {theirs.bot} is above {elo0:g} Elo",
            "h0": f"{ours.bot} is not {elo1:g} Elo better than {theirs.bot}",
            None: "Undecided: more matches are needed",
        }
        say(f"{verdicts[verdict]}.\nWon {ours.wins}, drew {ours.draws}, lost {ours.losses}.")
        say(
            f"Of {sum(pairs):,} deals, each played twice, it was ahead in {pairs.won + pairs.half_won:,}, "
            f"level in {pairs.level:,} and behind in {pairs.lost + pairs.half_lost:,}."
        )
        say(f"{_evidence(test, pairs)}.\n{run.summary()}")
    run.finish()


def _evidence(test: Sprt, pairs: Pairs) -> str:
    (elo, low, high), llr, (lower, upper) = pairs.elo, test.llr_of_pairs(pairs), test.bounds
    return f"Elo {elo:+.0f} ({low:+.0f} to {high:+.0f}), LLR {llr:+.2f} (ends {lower:+.2f}, {upper:+.2f})"
