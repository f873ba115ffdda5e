"""The shipped Caddyfile, with only its addresses changed."""

from .postgres import program
from .servers import ROOT, Process, answers, clean_environment, free_port, wait_for


def write_caddyfile(folder, web_port, check_port):
    text = (ROOT / "deploy/Caddyfile").read_text()
    for shipped, here in {
        "dynamic a web 8000": f"dynamic a 127.0.0.1 {web_port}",
        ":8081": f":{check_port}",
        "\tadmin off\n": f"\tadmin off\n\tdefault_bind 127.0.0.1\n\thttp_port {free_port()}\n",
    }.items():
        assert text.count(shipped) == 1
        text = text.replace(shipped, here)
    (folder / "Caddyfile").write_text(text)
    return folder / "Caddyfile"


class Caddy(Process):
    def __init__(self, folder, site, web_port):
        self.check_port = free_port()
        file = write_caddyfile(folder, web_port, self.check_port)
        env = clean_environment(SITE=site, XDG_DATA_HOME=str(folder), XDG_CONFIG_HOME=str(folder), no_proxy="*")
        command = [program("caddy"), "run", "--config", file, "--adapter", "caddyfile"]
        super().__init__(command, env, folder / "caddy.log")

    def wait_until_ready(self, url):
        wait_for(lambda: self.popen.poll() is not None or answers(f"{url}/healthz"), what="Caddy")
        assert self.popen.poll() is None, self.output
