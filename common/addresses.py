"""Where a webhook may point: public addresses, and the ranges that the operator allows."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from django.conf import settings

from .errors import Invalid

# Python calls these global, or did until lately, yet they lead to an address of any kind or to the local network.
_NOT_PUBLIC = [
    ip_network(text)
    for text in ("192.0.0.0/24", "192.88.99.0/24", "64:ff9b::/96", "64:ff9b:1::/48", "2002::/16", "fec0::/10")
]

NOT_ALLOWED = "is not a public address. The operator can allow it with CARDHALL_WEBHOOK_ALLOW; or let the bot dial out."
NEEDS_HTTPS = "Use an https:// address. Plain http would show the bot's cards to the network."


def may_call(address: IPv4Address | IPv6Address, scheme: str = "https") -> bool:
    """Plain http goes only to the operator's own ranges."""
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if any(address in allowed for allowed in settings.WEBHOOK_ALLOW):
        return True
    special = address.is_multicast or address.is_reserved or any(address in network for network in _NOT_PUBLIC)
    return scheme == "https" and address.is_global and not special


def check_webhook_url(text: str) -> str:
    """An early, friendly check. What a name resolves to is checked at each call."""
    try:
        url = httpx.URL(text.strip())
        usable = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable or url.userinfo:
        raise Invalid({"webhook_url": "Give an https:// address, with no name or password in it."})
    try:
        address = ip_address("127.0.0.1" if url.host == "localhost" else url.host)
    except ValueError:
        if url.scheme == "http" and not settings.WEBHOOK_ALLOW:
            raise Invalid({"webhook_url": NEEDS_HTTPS}) from None
        return text.strip()
    if not may_call(address):
        raise Invalid({"webhook_url": f"{url.host} {NOT_ALLOWED}"})
    if not may_call(address, url.scheme):
        raise Invalid({"webhook_url": NEEDS_HTTPS})
    return text.strip()
