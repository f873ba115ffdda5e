from importlib import import_module

from django.apps import apps

from players.models import Player


def test_an_upgrade_works_out_who_was_suspended_in_their_own_right(admin_site, ada, bob):
    for owner, name in [(ada, "itself"), (ada, "along"), (bob, "alone")]:
        owner.new_bot(name)
    for name in ("itself", "ada", "alone"):
        admin_site.do(Player.objects.get(name=name), "suspend")
    Player.objects.update(is_suspended=False)
    import_module("players.migrations.0004_suspended_in_own_right").mark_suspended(apps, None)
    assert {player.name for player in Player.objects.filter(is_suspended=True)} == {"itself", "ada", "alone"}
