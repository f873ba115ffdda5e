from players.models import Player
from players.services import house


def test_reading_adds_no_house_bot_and_seating_one_does(api, ada):
    api.get("/players/house:eager")
    assert not Player.objects.filter(kind="house").exists()
    ada.new_match("me", "House:Eager")
    assert [bot.name for bot in Player.objects.filter(kind="house")] == ["house:eager"]


def test_every_house_bot_has_a_profile_once_the_server_has_started(api):
    house.add_all()
    assert api.ok("GET", "/players/house:tactician")["kind"] == "house"
