from common.admin.cells import url_of
from games.models import Match
from tournaments.services import runner


def test_void_says_that_a_tournament_will_deal_its_match_again(desk, ada, cup):
    own = ada.new_match("me", "house:random")["id"]
    desk.do(cup, "start")
    runner.run_due()
    dealt = Match.objects.filter(tournament=cup.pk).first().pk
    assert ["will deal this match again" in desk.page(f"{url_of(Match, id)}void/").text for id in (own, dealt)] == [
        False,
        True,
    ]
