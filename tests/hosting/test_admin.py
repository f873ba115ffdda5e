from common.admin.display import list_url, url_of
from games.models import Incident
from hosting.models import Version
from tests.support.hosting import upload


def test_staff_see_a_version_but_no_line_of_its_code(ada, admin_site):
    ada.new_bot("zed")
    upload(ada, "zed", "secret_plan = 1")
    Version.objects.update(status="rejected", problem="    secret_plan = 1")
    version = Version.objects.get()
    incident = Incident.objects.create(player=version.bot, kind="error", detail="Failed.", secret_detail="secret_plan")
    for model, row in ((Version, version), (Incident, incident)):
        for url in (list_url(model), url_of(model, row.pk)):
            page = admin_site.page(url).text
            assert "zed" in page
            assert "secret_plan" not in page
