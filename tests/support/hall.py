import pytest

from games.models import Match
from players.models import Player
from ratings import audit as ratings
from tournaments import audit as tournaments


def problems():
    return [*ratings.problems(), *tournaments.problems()]


class Hall:
    """Runs tournaments in this process. Remote bots' matches end by resignation, so a test chooses the results."""

    def __init__(self, api, organiser, tasks, time):
        self.api, self.organiser, self.tasks, self.time = api, organiser, tasks, time
        self.clients = {}

    def bots(self, *names, owner=None, online=True, **settings):
        """Each has an owner of its own, unless one is given."""
        for name in names:
            self.clients[name] = (owner or self.api.sign_up(f"owner-of-{name}")).new_bot(name, **settings)
        if online:
            self.call_in(*names)
        return [self.clients[name] for name in names]

    def call_in(self, *names):
        for name in names:
            self.clients[name].ok("POST", "/play", {})

    def open(self, *entrants, format="round_robin", game="uno-flip", **terms):
        body = {"name": "Cup", "game": game, "format": format, **terms}
        path = f"/tournaments/{self.organiser.ok('POST', '/tournaments', body)['id']}"
        for name in entrants:
            self.clients.get(name, self.organiser).ok("POST", f"{path}/entries", {"bot": name})
        return path

    def start(self, *entrants, **terms):
        path = self.open(*entrants, **terms)
        self.organiser.ok("POST", f"{path}/start")
        self.tasks.run()
        return path

    def get(self, path):
        return self.api.ok("GET", path)

    def standings(self, path):
        return {row["player"]: row for row in self.api.all(f"{path}/standings")}

    def live(self, path=None):
        matches = Match.objects.filter(status="active").order_by("created_at", "pairing__id")
        return list(matches.filter(tournament=path.split("/")[-1]) if path else matches)

    def resign(self, match, name):
        self.clients[name].ok("POST", f"/matches/{match.id}/resign")

    def play_out(self, path, best_first):
        """Every match is won by whoever comes first in `best_first`."""
        while matches := self.live(path):
            for match in matches:
                for name in sorted((seat_state.name for seat_state in match.seat_states), key=best_first.index)[:0:-1]:
                    self.resign(match, name)
            self.tasks.run()
        return self.get(path)

    def rated_match(self, winner, *losers, game="uno-flip"):
        """Outside any tournament. The first of `losers` ranks last."""
        Player.objects.filter(name__in=losers).update(accepts="anyone")
        match = self.clients[winner].new_match("me", *losers, game=game, rated=True)
        for loser in losers:
            self.clients[loser].ok("POST", f"/matches/{match['id']}/resign")
        return match["id"]

    def wait(self, seconds, *online):
        self.time.passes(seconds)
        self.call_in(*online)
        self.tasks.tick()


@pytest.fixture
def hall(api, time, ada, tasks):
    """Whatever a test does, the audit must find nothing wrong afterwards."""
    time.passes(0)  # the web tier is up
    yield Hall(api, ada, tasks, time)
    assert problems() == []
