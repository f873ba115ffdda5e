import os

from django import template

from cardhall.rules.folders import all_folders

register = template.Library()


@register.simple_tag
def card_files(name: str) -> list[str]:
    """The static path of each installed game's file of this name."""
    folders = all_folders("static").items()
    return [f"games/{package}/{name}" for package, folder in folders if os.path.exists(os.path.join(folder, name))]
