from common.admin.cells import url_of
from games.models import Match


def test_void_says_that_a_tournament_will_deal_its_match_again(desk, ada, cup, tasks):
    own = ada.new_match("me", "house:random")["id"]
    desk.do(cup, "start")
    tasks.run()
    dealt = Match.objects.filter(tournament=cup.pk).first().pk
    assert ["deals the match again" in desk.page(f"{url_of(Match, id)}void/").text for id in (own, dealt)] == [
        False,
        True,
    ]
