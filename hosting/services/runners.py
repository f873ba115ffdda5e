"""The Python runners. The first worker that needs one builds it."""

import gzip
import hashlib
from functools import lru_cache

from django.db import close_old_connections

from cardhall.sandbox import BadUpload, PythonRunner, SandboxUnavailable
from cardhall.sandbox.building import build_runner, source_digest
from hosting.models import Runner


def current_hash() -> str:
    """That of the runner of this release's source. The first call on a new server builds it."""
    stored = Runner.objects.filter(source_digest=source_digest()).values_list("sha256", flat=True)
    if found := stored.first():
        return found
    close_old_connections()  # back to the pool, for as long as the build takes
    wasm = build_runner().read_bytes()
    built = Runner(sha256=hashlib.sha256(wasm).hexdigest(), source_digest=source_digest(), data=gzip.compress(wasm, 1))
    Runner.objects.bulk_create([built], ignore_conflicts=True)
    return stored.get()


@lru_cache(maxsize=2)  # after an upgrade, running matches finish on the old one
def load(sha256: str) -> PythonRunner:
    def read() -> bytes:
        data = Runner.objects.get(pk=sha256).data
        close_old_connections()
        return gzip.decompress(data)

    try:
        return PythonRunner.from_hash(sha256, read)
    except BadUpload as error:  # the runner is ours, so no bot may be blamed for it
        raise SandboxUnavailable(f"The Python runner can't be compiled here: {error}") from error
