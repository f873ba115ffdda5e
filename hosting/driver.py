from games.models import Match
from games.play.driver import ServerDriver
from games.play.session import Task


class HostedDriver(ServerDriver):
    def task(self, match: Match) -> Task:
        return Task("hosting.play", (match.id,), "bulk_hosted" if match.unattended else "hosted")
