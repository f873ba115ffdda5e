"""Running the steps of a sweep so that one that fails does not stop the others."""

from collections.abc import Callable


def run_steps(*steps: Callable[[], object]) -> None:
    """Run every step, in order. Then raise an ExceptionGroup of whatever failed, for the task to report."""
    failures: list[Exception] = []
    for step in steps:
        try:
            step()
        except ExceptionGroup as group:
            failures += group.exceptions
        except Exception as error:
            failures.append(error)
    if failures:
        raise ExceptionGroup("Some steps of a sweep failed", failures)
