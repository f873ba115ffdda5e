"""A real SMTP server on loopback."""

import email
import email.policy
import re
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller

from runtime import service_urls

from .servers import free_port


class Mailbox:
    """`url` is for EMAIL_URL, and `messages` has all that has come."""

    def __init__(self, port):
        self.url, self.messages, self.refusals = f"smtp://127.0.0.1:{port}", [], []

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop()
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def to(self, address):
        return [message.get_content() for message in self.messages if message["To"] == address]

    def link_for(self, address):
        """The link that stands on a line of its own in the latest message, or None."""
        found = re.search(r"^(http\S+)\s*$", "".join(self.to(address)[-1:]), re.MULTILINE)
        return found and found[1]


@contextmanager
def mail_server():
    mailbox = Mailbox(port := free_port())
    controller = Controller(mailbox, "127.0.0.1", port, server_hostname="localhost")
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


@pytest.fixture
def mailbox(settings):
    """Mail from this process goes here, once `tasks.run()` has sent it."""
    with mail_server() as box:
        for name, value in (service_urls.email(box.url) | {"SENDS_MAIL": True}).items():
            setattr(settings, name, value)
        yield box
