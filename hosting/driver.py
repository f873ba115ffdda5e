from games.models import Match
from games.play.driver import ServerDriver
from games.play.session import Task


class HostedDriver(ServerDriver):
    def task(self, match: Match) -> Task:
        """For the worker that holds the match, unless that one has lost the last task or is of the other kind."""
        queue = "bulk_hosted" if match.unattended else "hosted"
        if match.task_queued_at or not match.worker.startswith(f"{queue}."):
            match.worker = ""
        return Task("hosting.play", (match.id,), match.worker or queue)
