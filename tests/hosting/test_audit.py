import gzip
import hashlib

import pytest

from hosting import audit
from hosting.models import Code, Runner, Version
from players.models import Player
from tests.support.hosting import upload

DAMAGE = {
    "its stored code is not what was uploaded": lambda: Code.objects.update(data=b"other"),
    "Version zed #1": lambda: Code.objects.all().delete(),
    "has no version to play": lambda: Version.objects.update(status="rejected"),
    "don't have this hash": lambda: Runner.objects.update(data=b"cut"),
}


@pytest.mark.parametrize("said", DAMAGE)
def test_the_audit_finds_damage(ada, said):
    ada.new_bot("zed")
    upload(ada, "zed")
    Version.objects.update(status="ready")
    Player.objects.filter(name="zed").update(hosted=True)
    Version.objects.update(current_for=Player.objects.get(name="zed"))
    Runner.objects.create(sha256=hashlib.sha256(b"wasm").hexdigest(), data=gzip.compress(b"wasm"))
    assert list(audit.problems()) == []
    DAMAGE[said]()
    (problem,) = audit.problems()
    assert said in problem
