from runtime.environment import read
from runtime.roles import CORES


def _percent(text: str) -> int:
    number = text.removesuffix("%").strip()
    if text.lower() == "off":
        return 0
    if not (number.isascii() and number.isdigit() and int(number) <= 100):
        raise ValueError(f"{text!r} is not a whole percentage from 0 to 100.")
    return int(number)


# The CPU time that ladder matches may take, in cores.
LADDER_CORES = CORES * read("CARDHALL_LADDER_CPU", 75, _percent) / 100
