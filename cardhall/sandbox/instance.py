"""What every running copy of a bot has: its own memory, fuel and output, and the ways in which it is stopped."""

from wasmtime import Store

from . import limits
from .engine import engine, watchdog
from .errors import SandboxUnavailable
from .watchdog import WatchedTurn

_CUT = "\n[cut short]"


class Trap(Exception):
    """The instance was stopped, and can't be used again."""

    def __init__(self, reason: str, summary: str = "a crash", *, out_of_fuel: bool = False) -> None:
        super().__init__(reason)
        self.summary, self.out_of_fuel = summary, out_of_fuel


class Meter:
    """An instance's store, with the fuel and the printing of its current turn."""

    def __init__(self) -> None:
        self.store, self.watchdog = Store(engine()), watchdog()
        self.store.set_limits(limits.MEMORY_BYTES, table_elements=200_000, instances=200, tables=20, memories=1)
        self._printed = ""

    def charge(self, fuel: int) -> int:
        """Pay for the host's work, and give what is left."""
        self.store.set_fuel(left := max(0, self.store.get_fuel() - fuel))
        return left

    def print(self, text: str) -> None:
        self._printed += text[: limits.PRINTED_CHARS + 1 - len(self._printed)]

    def take_printed(self) -> str:
        """What was printed since the last time."""
        printed, self._printed = self._printed, ""
        if len(printed) > limits.PRINTED_CHARS:
            return printed[: limits.PRINTED_CHARS - len(_CUT)] + _CUT
        return printed

    def explain(self, message: str, turn: WatchedTurn) -> Trap | SandboxUnavailable:
        """What wasmtime's message means. At a trap it forgets the fuel of the last loop, so a trap takes all of it."""
        cause = message.strip().rpartition("\n")[2].strip().removeprefix("wasm trap: ")
        left = self.store.get_fuel()
        self.store.set_fuel(0)
        if not left:
            return out_of_fuel()
        if cause == "interrupt" and turn.overran:
            return out_of_fuel(f"It was stopped after {limits.CPU_SECONDS_PER_ASK} seconds of CPU time on one turn.")
        if cause == "interrupt":
            return SandboxUnavailable("The turn was stopped along with another bot's, which overran.")
        return Trap(
            f"It crashed, and lost its bank of fuel: {cause[:300]!r}. That can come of a panic, of recursing too deep, "
            f"of using more than {limits.MEMORY_BYTES // limits.MB} MB, or of calling on a system that isn't there."
        )


def out_of_fuel(reason: str = "It ran out of fuel.") -> Trap:
    return Trap(reason, "out of fuel", out_of_fuel=True)


def too_long() -> Trap:
    return Trap(f"The answer was longer than {limits.ANSWER_BYTES} bytes.", "an answer that is too long")
