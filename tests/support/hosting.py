"""Uploading bots through the API."""

from .sandbox import STARTER


def upload(owner, bot_name, code=STARTER, **fields):
    """`code` is Python text, or WebAssembly's bytes. The version is still being checked."""
    path = f"/bots/{bot_name}/versions"
    if isinstance(code, str):
        return owner.ok("POST", path, {"files": {"bot.py": code}, **fields})
    response = owner.post(path, files={"file": ("bot.wasm", code)}, data=fields)
    assert response.status_code == 201, response.text
    return response.json()


def host(owner, tasks, name, code=STARTER, **settings):
    """A new bot that is hosted, in this process. Gives the bot's own client."""
    bot = owner.new_bot(name, **settings)
    upload(owner, name, code)
    tasks.run()
    version = owner.ok("GET", f"/bots/{name}/versions/1")
    assert version["status"] == "ready", version["problem"]
    return bot


def host_on_server(owner, name, code=STARTER, **settings):
    """The same on a real server, which may first have to build its runner."""
    from .servers import wait_for

    bot = owner.new_bot(name, **settings)
    upload(owner, name, code)
    path = f"/bots/{name}/versions/1"
    wait_for(lambda: owner.ok("GET", path)["status"] != "checking", seconds=600, what=f"the check of {name}")
    assert owner.ok("GET", path)["status"] == "ready", owner.ok("GET", path)["problem"]
    return bot
