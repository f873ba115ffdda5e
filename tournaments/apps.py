from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from games.access import TOURNAMENT_GRANTS

        from . import receivers  # noqa: F401
        from .selectors.access import private_tournament_ids

        TOURNAMENT_GRANTS.append(private_tournament_ids)
