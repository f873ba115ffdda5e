from common.admin.display import url_of
from games.models import Match
from tournaments.services import runner


def test_void_says_that_a_tournament_will_deal_its_match_again(admin_site, ada, cup):
    own = ada.new_match("me", "house:random")["id"]
    admin_site.do(cup, "start")
    runner.run_due()
    dealt = Match.objects.filter(tournament=cup.pk).first().pk
    assert [
        "will deal this match again" in admin_site.page(f"{url_of(Match, id)}void/").text for id in (own, dealt)
    ] == [
        False,
        True,
    ]
