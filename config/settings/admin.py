from typing import Any

from django.urls import reverse_lazy

from .base import STATIC_URL

# Ours lists lock-outs without the posted form, and records who lifts one.
AXES_ENABLE_ADMIN = False

_MENU = {
    "Play": [
        ("Matches", "playing_cards", "games_match"),
        ("Tournaments", "trophy", "tournaments_tournament"),
        ("Schedules", "event_repeat", "tournaments_schedule"),
        ("Ladders", "leaderboard", "ratings_ladder"),
    ],
    "People and bots": [
        ("Players", "group", "players_player"),
        ("Keys", "key", "players_key"),
        ("Versions", "deployed_code", "hosting_version"),
        ("Webhooks", "webhook", "games_webhook"),
        ("Incidents", "report", "games_incident"),
        ("Wrong passwords", "lock_clock", "axes_accessattempt"),
        ("Staff actions", "history", "admin_logentry"),
    ],
}
_FOLDED = {
    "Match records": [
        ("Seats", "chair", "games_seat"),
        ("Log entries", "list", "games_logrow"),
        ("Log packs", "inventory_2", "games_logpack"),
        ("Entries", "how_to_reg", "tournaments_entry"),
        ("Standing entries", "push_pin", "tournaments_standingentry"),
        ("Reviews", "rate_review", "games_review"),
        ("Gauntlet opponents", "shield", "tournaments_opponent"),
        ("Versions in use", "history_toggle_off", "hosting_activation"),
        ("Pairings", "compare_arrows", "tournaments_pairing"),
    ],
    "Rating records": [
        ("Ratings", "star", "ratings_rating"),
        ("Ledger", "receipt_long", "ratings_ledgerrow"),
        ("Head to head", "swords", "ratings_headtohead"),
        ("Strengths", "monitoring", "ratings_strength"),
        ("Ladder matches", "sports_esports", "ratings_laddermatch"),
        ("Ladder budget", "timer", "ratings_ladderbudget"),
    ],
    "Server": [
        ("Heartbeats", "monitor_heart", "common_heartbeat"),
        ("Runners", "memory", "hosting_runner"),
        ("Rate counts", "speed", "common_ratecount"),
        ("Former names", "badge", "players_formername"),
        ("Idempotency keys", "receipt", "players_idempotencykey"),
    ],
}


def _group(title: str, lists: list[tuple[str, str, str]]) -> dict[str, Any]:
    items = [{"title": name, "icon": icon, "link": reverse_lazy(f"admin:{of}_changelist")} for name, icon, of in lists]
    return {"title": title, "items": items, "collapsible": title in _FOLDED}


def _shades(colours: str) -> dict[str, str]:
    weights = ("50", "100", "200", "300", "400", "500", "600", "700", "800", "900", "950")
    return dict(zip(weights, colours.split(), strict=True))


_MARK = f"{STATIC_URL}common/mark.svg"

UNFOLD = {
    "SITE_TITLE": "Cardhall admin",
    "SITE_HEADER": "Cardhall",
    "SITE_SUBHEADER": "Admin",
    "SITE_ICON": _MARK,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": _MARK}],
    "STYLES": [f"{STATIC_URL}admin/cardhall/{name}.css" for name in ("pages", "dashboard")],
    "DASHBOARD_CALLBACK": "website.dashboard.page.fill",
    "COLORS": {
        "base": _shades("#f8f8f5 #f1f2ee #e3e6e0 #cdd4ce #a2b0a9 #626d67 #4c5751 #36433d #26312d #151d1a #0f1614"),
        "primary": _shades("#eefaf4 #dcefe3 #b2e5cd #7fdfb6 #63d3a6 #3dba8b #0f6a4d #0d5a42 #0c4332 #0a3528 #08231a"),
    },
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {"title": "Dashboard", "icon": "space_dashboard", "link": reverse_lazy("admin:index")},
                    {"title": "CPU and storage", "icon": "data_usage", "link": reverse_lazy("usage")},
                ]
            },
            *(_group(title, lists) for title, lists in (_MENU | _FOLDED).items()),
        ]
    },
}
