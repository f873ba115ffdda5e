"""One signed HTTP call to a bot: limited in time and size, and only to an address that is allowed."""

import asyncio
import secrets
import socket
import ssl
from collections.abc import Callable
from functools import cache
from ipaddress import ip_address
from itertools import chain, zip_longest

import httpx
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from common import addresses, limits

# For each address of a name but the last, so that one that is silent leaves time for the others.
CONNECT_SECONDS = 1.5
_TICK_SECONDS = 0.4


class CallFailed(Exception):
    """Its text is for the bot's owner, and never quotes the reply."""


def call(url: str, secret: str, body: bytes, meanwhile: Callable[[], object] = tuple) -> bytes:
    """`meanwhile` is called a few times a second, while the answer is awaited."""
    message_id, now = f"msg_{secrets.token_hex(12)}", timezone.now()
    headers = {
        "content-type": "application/json",
        "accept-encoding": "identity",
        "user-agent": "Cardhall",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(secret).sign(message_id, now, body.decode()),
    }
    # Asyncio is what gives one deadline to the whole exchange. Closing the loop doesn't wait for a slow resolver.
    loop = asyncio.new_event_loop()
    try:
        exchange = loop.create_task(asyncio.wait_for(_post(httpx.URL(url), headers, body), limits.WEBHOOK_SECONDS))
        while not loop.run_until_complete(asyncio.wait([exchange], timeout=_TICK_SECONDS))[0]:
            meanwhile()
        return exchange.result()
    except TimeoutError:
        raise CallFailed(f"No whole answer came within {limits.WEBHOOK_SECONDS} seconds.") from None
    except httpx.ConnectError as error:
        raise CallFailed(f"Could not connect: {error}") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        raise CallFailed(f"The exchange broke off ({type(error).__name__}).") from None
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()


async def _post(url: httpx.URL, headers: dict[str, str], body: bytes) -> bytes:
    *others, final = await _resolve(url)
    for address in others:
        try:
            return await _post_to(address, url, headers, body, CONNECT_SECONDS)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return await _post_to(final, url, headers, body, None)


async def _resolve(url: httpx.URL) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise CallFailed(f"The name {url.host} does not resolve.") from None
    allowed = [str(each[4][0]) for each in found if addresses.may_call(ip_address(each[4][0]))]
    if not allowed:
        raise CallFailed(f"{url.host} {addresses.NOT_ALLOWED}")
    if not (allowed := [each for each in allowed if addresses.may_call(ip_address(each), url.scheme)]):
        raise CallFailed(f"The server does not call {url.host} over http. {addresses.NEEDS_HTTPS}")
    # The families take turns, since a broken IPv6 route silences every IPv6 address.
    same, other = (
        [each for each in allowed if (":" in each) == is_v6] for is_v6 in (":" in allowed[0], ":" not in allowed[0])
    )
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(same, other)))))


async def _post_to(
    address: str, url: httpx.URL, headers: dict[str, str], body: bytes, connect_seconds: float | None
) -> bytes:
    """Connects to the very address that was checked, so that the name can't change its meaning in between."""
    timeout = httpx.Timeout(None, connect=connect_seconds)
    async with (
        httpx.AsyncClient(verify=_tls(), trust_env=False, timeout=timeout, follow_redirects=False) as client,
        client.stream(
            "POST",
            url.copy_with(host=address),
            headers={**headers, "host": url.netloc.decode()},
            content=body,
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as response,
    ):
        if not response.is_success:
            redirect = " Redirects are not followed." if response.is_redirect else ""
            raise CallFailed(f"It answered with status {response.status_code}.{redirect}")
        reply = bytearray()
        async for chunk in response.aiter_raw():
            reply += chunk
            if len(reply) > limits.WEBHOOK_REPLY_BYTES:
                raise CallFailed(f"Its answer is longer than {limits.WEBHOOK_REPLY_BYTES} bytes.")
        return bytes(reply)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
