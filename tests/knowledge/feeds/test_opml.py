import pytest

from knowledge.feeds.errors import Failure, FeedError
from knowledge.feeds.opml import read_opml, write_opml
from knowledge.feeds.schedule import FeedState
from tests.publisher import NOW

URLS = ["https://a.example/feed?x=1&region=2", "https://b.example/rss"]
OPML = """<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><head><title/></head><body>
<outline text="野球"><outline text="例" xmlUrl="https://a.example/feed?x=1&amp;region=2"/></outline>
<outline text="例2" xmlUrl="https://b.example/rss"/>
<outline text="again" xmlUrl=" https://B.example/rss "/>
</body></opml>"""


@pytest.mark.parametrize(
    "data",
    [
        OPML.encode(),
        OPML.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        ("\n" + OPML).encode("utf-16"),
        OPML.replace("UTF-8", "Shift_JIS").encode("cp932"),
        OPML.replace("xmlUrl", "XMLURL").replace("outline", "Outline").encode(),
        OPML.replace("&amp;", "&").encode(),
        OPML.replace("<title/>", "<title><![CDATA[一覧]]></title>").encode(),
    ],
    ids=range(7),
)
def test_ordinary_savings_read_alike(data):
    assert read_opml(data) == (URLS, [])


def test_a_bad_address_is_named_by_its_line():
    assert read_opml(OPML.replace(URLS[1], "file:///x").encode()).refused == [(4, Failure("bad_url"))]


def test_an_export_can_be_imported():
    assert read_opml(write_opml(FeedState(url, NOW, title='<"例">') for url in URLS)).urls == URLS


def test_entities_are_never_expanded():
    data = b'<!DOCTYPE opml [<!ENTITY x "secret">]><opml><outline xmlUrl="https://a.example/&x;"/></opml>'
    assert read_opml(data).urls == ["https://a.example/&x;"]


@pytest.mark.parametrize(("data", "words"), [(b"hello", "OPML"), (OPML.encode() * 5000, "limit")], ids=range(2))
def test_other_files_are_refused(data, words):
    with pytest.raises(FeedError, match=words):
        read_opml(data)
