"""Only the judgement of an address is tested here. Nothing is connected to."""

from ipaddress import ip_address, ip_network

import pytest

from common.addresses import check_webhook_url, may_call
from common.errors import Invalid

NOT_PUBLIC = (
    "0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 192.0.0.8 224.0.0.1 255.255.255.255 "
    ":: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::"
)


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_private_loopback_and_link_local_addresses_are_refused(address):
    assert not may_call(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_public_addresses_are_allowed(address):
    assert may_call(ip_address(address))


@pytest.mark.parametrize("host", ["bot.example", "93.184.216.34"])
def test_a_public_webhook_needs_https(host):
    assert check_webhook_url(f"https://{host}/")
    with pytest.raises(Invalid, match="https://"):
        check_webhook_url(f"http://{host}/")


def test_the_operator_can_allow_a_range(settings):
    settings.WEBHOOK_ALLOW = [ip_network("10.1.0.0/16")]
    assert may_call(ip_address("10.1.2.3"), "http")
    assert not may_call(ip_address("10.2.2.3"))
