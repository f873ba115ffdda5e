from games.models import Match
from games.play.driver import ServerDriver, Task, register


@register
class HostedDriver(ServerDriver):
    name = "hosted"

    def task(self, match: Match) -> Task:
        return Task("hosting.play", (match.id,), "bulk_hosted" if match.unattended else "hosted")
