"""Finding out which moves were bad: each bot's mistakes over many saved matches, added up by kind."""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall import review as coach
from cardhall.errors import KitError
from cardhall.wording import names_at

from .options import JsonOption
from .output import say, show_json, show_table, with_progress
from .records import exports_in, is_named, use_each, was_dealt


def review(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Exports, folders of them, or - for standard input.")
    ],
    bot: Annotated[str | None, typer.Option("--bot", "-b", metavar="NAME", help="Only this player's moves.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Price every decision in saved matches, and add up each bot's mistakes by kind, costliest first."""
    files = list(dict.fromkeys(file for path in paths for file in exports_in(path)))
    totals: dict[str, coach.Totals] = defaultdict(coach.Totals)
    caveats: dict[str, None] = {}
    players: set[str] = set()

    def add(file: Path, match: dict[str, Any]) -> None:
        names = names_at(match)
        players.update(names)
        seats = [seat for seat, name in enumerate(names) if bot is None or is_named(name, bot)]
        if seats and was_dealt(match):
            found = coach.review_verified(match, seats)
            caveats.update(dict.fromkeys(found["caveats"]))
            for seat in seats:
                totals[names[seat]].add(found["seats"][seat], {"file": str(file)})

    failed = not use_each(with_progress(files, "Reviewing"), add)
    ranked = sorted(totals.items(), key=lambda each: each[1].loss)
    if ranked and as_json:
        bots = [{"bot": name, "decisions": its.decisions, "loss": its.loss, "kinds": its.kinds} for name, its in ranked]
        show_json({"bots": bots, "caveats": list(caveats)})
    elif ranked:
        _show(dict(ranked), list(caveats))
    elif bot and players and not any(is_named(name, bot) for name in players):
        raise KitError(f"{bot!r} plays in none of these matches. Their players are {', '.join(sorted(players))}.")
    elif not failed:
        raise KitError("No match here was ever dealt, so there are no moves to review.")
    if failed:
        raise typer.Exit(1)


def _show(totals: dict[str, coach.Totals], caveats: list[str]) -> None:
    for name, total in totals.items():
        say(f"{name} made {total.decisions:,} decisions, and each gave away {total.loss:.2%} of a win on average.\n")
        rows = [(kind["kind"], kind["count"], f"{kind['loss']:.2f}", _example(kind["example"])) for kind in total.kinds]
        show_table(("Mistake", "Times", "Wins lost", "Worst example"), rows, "It made no clear mistake.")
        say("")
    say("To see an example: cardhall replay FILE --move N. A win is one round, or in Flip one match.")
    for caveat in caveats:
        say(caveat)


def _example(example: dict[str, Any]) -> str:
    return f"{shlex.quote(example['file'])} --move {example['move']} (better: {example['best']})"
