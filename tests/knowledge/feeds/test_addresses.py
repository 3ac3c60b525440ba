"""The rules alone. Nothing here opens a socket."""

import pytest

from knowledge.feeds.addresses import is_public
from knowledge.feeds.errors import FeedError
from knowledge.feeds.urls import admin_url, feed_url

PRIVATE = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::7f00:1
    64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1 2130706433 localhost
"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_and_special_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_ordinary_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "typed",
    [
        "news.example/feed",
        " <https://News.Example:443/feed#top> ",
        "HTTPS://news.example/feed",
        "feed://news.example/feed",
        "ｈｔｔｐｓ：／／news.example/feed",
    ],
)
def test_one_feed_has_one_spelling(typed):
    assert feed_url(typed) == "https://news.example/feed"


@pytest.mark.parametrize(
    "typed",
    ["", "two words", "阪神", "file:///a", "ftp://a.example/", "http://", "http://[", "https://me:pw@a.example/"],
)
def test_an_admin_can_add_only_plain_web_addresses(typed):
    with pytest.raises(FeedError):
        admin_url(typed)
