"""What a sandboxed bot may use. docs/limits.md states each of these."""

from typing import Final

MB: Final = 1024 * 1024

# One unit of fuel is about one WebAssembly instruction. A bot's `time` module counts this much as a second.
FUEL_PER_SECOND: Final = 1_000_000_000
# Each ask has the allowance. What it uses beyond that comes out of the bank, which lasts the match.
FUEL_ALLOWANCE: Final = 500_000_000
FUEL_BANK: Final = 5_000_000_000
# The host's work for a bot is charged too, at about what it costs, or a loop of calls to it would be nearly free.
FUEL_PER_HOST_CALL: Final = 200_000
FUEL_PER_BYTE_SENT: Final = 50
# A guard against slow instructions: a whole bank normally burns in about a second.
CPU_SECONDS_PER_ASK: Final = 60

MEMORY_BYTES: Final = 128 * MB
STACK_BYTES: Final = 2 * MB
PRINTED_CHARS: Final = 2000
ANSWER_BYTES: Final = 64 * 1024
TRACEBACK_CHARS: Final = 4000

UPLOAD_BYTES: Final = 32 * MB  # packed, and unpacked too
UPLOAD_FILES: Final = 200
ZIP_ENTRIES: Final = 50_000  # with the clutter
PATH_CHARS: Final = 200

COMPILE_CPU_SECONDS: Final = 180
COMPILE_MEMORY_BYTES: Final = 3072 * MB
CACHE_BYTES: Final = 2048 * MB
