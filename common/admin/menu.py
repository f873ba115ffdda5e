from typing import Any

from django.conf import settings


def title(url: object) -> str | None:
    """What the menu calls the page at this address, which is what the page calls itself too."""
    sidebar: Any = settings.UNFOLD["SIDEBAR"]
    items = (item for group in sidebar["navigation"] for item in group["items"])
    return next((item["title"] for item in items if str(item["link"]) == str(url)), None)
