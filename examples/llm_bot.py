"""A bot that asks a language model, through any server that has OpenAI's chat completions API.

    LLM_URL=http://127.0.0.1:11434/v1 LLM_MODEL=llama3.2 cardhall arena examples/llm_bot.py house:eager --matches 1

Set LLM_KEY too if that server needs a key. When the model is slow or makes no sense, a house bot chooses the move.
"""

import asyncio
import os

import httpx

from cardhall import Turn
from cardhall.bots import house_bots
from cardhall.rules import get_game, rules_text

URL, MODEL, KEY = os.environ["LLM_URL"].rstrip("/"), os.environ["LLM_MODEL"], os.environ.get("LLM_KEY")
SECONDS = float(os.environ.get("LLM_SECONDS", 20))
INSTRUCTION = "You are playing to win. Think briefly, and end with one legal action on a line of its own."


async def ask(turn: Turn) -> str:
    messages = [
        {"role": "system", "content": f"{rules_text(turn.game, turn.options)}\n\n{INSTRUCTION}"},
        {"role": "user", "content": turn.describe()},
    ]
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {KEY}"} if KEY else {}, timeout=None) as http:
        response = await http.post(f"{URL}/chat/completions", json={"model": MODEL, "messages": messages})
    return str(response.raise_for_status().json()["choices"][0]["message"]["content"])


def choose(turn: Turn) -> str | None:
    fallback = house_bots(turn.game)["house:eager"].choose
    if len(turn.legal) == 1 or not turn.due:
        return fallback(turn)
    seconds = SECONDS if turn.time_left is None else min(SECONDS, turn.time_left / 2)
    try:
        answer = asyncio.run(asyncio.wait_for(ask(turn), seconds))
    except (TimeoutError, httpx.HTTPError, ValueError, LookupError, TypeError) as problem:
        turn.note(f"The model gave no answer: {problem!r}")
        return fallback(turn)
    turn.note(answer)
    action = get_game(turn.game).canonical(answer.strip().rpartition("\n")[2].strip(" `*.-"))
    return action if action in turn.legal else fallback(turn)
