"""Every name and address here leads to the test's own site, so a broken guard could reach nothing else."""

import gzip
import string
import tomllib
from importlib.resources import files

import pytest

from knowledge.feeds import limits
from knowledge.feeds.addresses import is_public
from knowledge.feeds.discovery import discover, feed_links
from knowledge.feeds.errors import FeedError
from tests.publisher import NOW, TIGERS, Page, Site, item, loopback_network, redirect, rss

FEED = rss(item(*TIGERS))
GUARDED = loopback_network(allows=is_public)


@pytest.fixture
def site():
    with Site() as site:
        site["/feed"] = FEED
        yield site


def cause(url, network=None, *, trusted=False):
    with pytest.raises(FeedError) as caught:
        discover(url, NOW, network or loopback_network(), trusted=trusted)
    return caught.value.failure.cause


@pytest.mark.parametrize("host", ["news.test", "127.0.0.1"])
def test_a_strangers_url_never_reaches_a_private_address(site, host):
    assert cause(site.url("/feed", host), GUARDED) == "private_address"
    assert site.requests == []


def test_the_operators_url_may_be_private(site):
    site["/old"] = redirect("/feed")
    assert discover(site.url("/old"), NOW, GUARDED, trusted=True).document.title == "例"


@pytest.mark.parametrize("host", ["other.test", "127.0.0.1"])
def test_the_operators_trust_does_not_follow_a_redirect_or_a_link_to_another_host(site, host):
    site["/old"] = redirect(site.url("/feed", host))
    site["/"] = f'<link rel="alternate" type="application/rss+xml" href="{site.url("/feed", host)}">'
    assert {cause(site.url(path), GUARDED, trusted=True) for path in ("/old", "/")} == {"private_address"}
    assert site.paths() == ["/old", "/"]


def test_the_address_is_checked_again_for_each_connection(site):
    site["/old"] = redirect("/feed")
    public_at_first = loopback_network(allows=lambda _: not site.requests)
    assert cause(site.url("/old"), public_at_first) == "private_address"
    assert site.paths() == ["/old"]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (redirect("/it"), "redirects"),
        (redirect("file:///no-such-file"), "bad_url"),
        (redirect("http://nowhere.invalid/"), "unknown_host"),
        (Page(status=403), "forbidden"),
        (Page(status=429), "rate_limited"),
        (Page(status=500), "site_error"),
        (Page("<html><body>工事中</body></html>"), "no_feed_found"),
        (Page(""), "no_feed_found"),
        (Page(b" " * (limits.BYTES + 1)), "too_large"),
        (Page(gzip.compress(b" " * limits.BYTES * 4, 1), headers={"Content-Encoding": "gzip"}), "too_large"),
        (Page("no gzip", headers={"Content-Encoding": "gzip"}), "connection"),
        (Page(FEED, headers={"Content-Length": "100000"}), "connection"),
        (Page(rss(*["<item/><item></item>"] * (limits.ITEMS + 1))), "too_many_items"),
    ],
)
def test_each_failure_has_its_cause(site, page, expected):
    site["/it"] = page
    assert cause(site.url("/it")) == expected


def test_a_body_that_never_ends_runs_out_of_time(site):
    site["/feed"] = Page(stalls=True)
    assert cause(site.url("/feed"), loopback_network(seconds=0.2)) == "timeout"


def test_the_header_names_the_encoding_and_we_name_ourselves(site):
    site["/feed"] = Page(FEED.encode("cp932"), headers={"Content-Type": "text/xml; charset=Shift_JIS"})
    assert discover(site.url("/feed"), NOW, loopback_network(), trusted=False).document.title == "例"
    assert site.requests[0].headers["User-Agent"].startswith("Gaiya/")


def test_a_page_leads_to_its_first_working_feed(site):
    site["/"] = '<html><LINK TYPE="application/rss+xml" href="gone"><a href="/feed">RSS</a></html>'
    assert discover(site.url("/"), NOW, loopback_network(), trusted=False).url == site.url("/feed")


def test_a_sections_feed_is_preferred_and_comments_are_not_news():
    page = "".join(f'<link type="application/rss+xml" href="{to}/feed/">' for to in ("", "/comments", "/npb"))
    assert feed_links(page, "https://a.example/npb/") == ["https://a.example/npb/feed/", "https://a.example/feed/"]


def test_every_cause_is_worded_alike_in_both_languages():
    for wordings in tomllib.loads(files("knowledge.feeds").joinpath("causes.toml").read_text("utf-8")).values():
        assert set(wordings["en"]) <= set(string.printable)
        assert not wordings["ja"].isascii()
        assert wordings["en"].count("{}") == wordings["ja"].count("{}")
