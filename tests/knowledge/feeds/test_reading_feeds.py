from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.errors import GaiyaError
from knowledge.feeds.cleaning import clean_html, clean_title
from knowledge.feeds.dates import parse_time
from knowledge.feeds.errors import FeedError
from knowledge.feeds.sources import read_file
from knowledge.feeds.syndication import read_feed
from tests.publisher import EVENING, GIANTS, NOW, TIGERS, item, rss

NEWS = "阪神が3―2で中日を下した。"


def articles(text, **options):
    return [each.article for each in read_feed(text, NOW, **options).items]


@pytest.mark.parametrize(
    "spelling",
    [
        "Sat, 01 Aug 2026 12:00:00 GMT",
        "Sat, 01 Aug 2026 12:00:00 -0000",
        "Sat, 01 Aug 2026 21:00:00 +09:00",
        "Sat, 01 Aug 2026 21:00:00",
        "sat, 1 aug 2026 21:00 jst",
        "土, 01 8月 2026 21:00:00 +0900",
        "2026-08-01t12:00:00z",
        "2026.8.1 21:00",
        "2026年8月1日（土） 21時00分",
        "２０２６年８月１日 午後9時",
        "令和8年8月1日 21:00 配信",
        "20260801210000",
        "1785585600",
    ],
)
def test_dates_as_sites_spell_them(spelling):
    assert parse_time(spelling).isoformat() == "2026-08-01T21:00:00+09:00"


@pytest.mark.parametrize(
    "text", ["", "昨日", "8月1日", "01/02/2026", "2026/13/01", "2026-02-30", "0001-01-01T00:00:00Z"]
)
def test_a_doubtful_date_is_not_guessed(text):
    assert parse_time(text) is None


@pytest.mark.parametrize(
    "noise",
    [
        "<figure><img src='a.jpg'><figcaption>力投する才木</figcaption></figure>",
        "<div class='wp-caption alignleft'><img src='a.jpg'><p>力投する才木</p></div>",
        "<p>阪神・森下翔太【写真：編集部】</p>",
        "<p>適時打を放つ森下（撮影・山田太郎）</p>",
        "<p>文＝山田太郎</p>",
        "<p>（外野スポーツ編集部）</p>",
        "<p><a href='/2'>巨人が5―1で広島に勝利</a></p>",
        "<p>【関連記事】巨人が5―1で広島に勝利</p>",
        "<p>【動画】森下の一打をもう一度</p>",
        "<h3>あわせて読みたい</h3><ul><li>巨人が勝利</li><li>西武が連敗</li></ul>",
        "<div class='related-posts'>巨人が広島に勝った。</div>",
        "<blockquote class='twitter-tweet'><p>巨人が勝った。</p></blockquote>",
        "<script>alert(1)</script><!-- 巨人 -->",
        "<p>Copyright © 2026 例 All Rights Reserved.</p>",
        "<p>投稿 <a href='/1'>阪神が勝利</a> は <a href='/'>例</a> に最初に表示されました。</p>",
    ],
)
def test_what_surrounds_the_news_is_dropped(noise):
    assert clean_html(f"{noise}<p>{NEWS}</p>{noise}").text == NEWS


@pytest.mark.parametrize(
    "news",
    [
        "＜オープン戦：中日3－1広島＞◇29日◇ナゴヤドーム",
        "<DeNA3-1広島>◇29日◇横浜",
        "【勝】西勇 【負】東浜 【本塁打】森下",
        "阪神・才木（27）が完封した　今季初だった",
        "試合後は記念写真の撮影に応じた。",
        "森下は「打った瞬間は…」と振り返った。",
    ],
)
def test_news_that_looks_like_noise_is_kept(news):
    assert clean_html(f"<p>{news}</p>") == (news, False)


def test_links_ruby_and_wrappers_keep_their_text():
    markup = (
        "<div class='entry has-ads'><p><a href='/t'>阪神</a>の<ruby>才木<rt>さいき</rt></ruby>が完封した。</p></div>"
    )
    assert clean_html(markup).text == "阪神の才木が完封した。"


def test_a_byline_is_cut_from_the_last_sentence():
    assert clean_html(f"{NEWS}（山田太郎 / Taro Yamada）").text == NEWS


def test_a_teaser_loses_the_sentence_that_it_breaks_off_in():
    assert clean_html(f"{NEWS}森下は本塁打を打て… [続きを読む]") == (NEWS, True)
    assert clean_html("森下は九回に [&#8230;]") == ("森下は九回に…", True)


def test_headlines_are_plain_text():
    assert clean_title("<b>阪神</b>&amp;巨人\u202e\n速報") == "阪神&巨人 速報"


@pytest.mark.parametrize("title", ["【PR】野球グッズ", "野球グッズ［ＰＲ］", "ad: 野球グッズ", "【広告】野球グッズ"])
def test_sponsored_items_are_left_out(title):
    assert [a.title for a in articles(rss(item(title, NEWS), item("PR動画に森下が出演", NEWS)))] == [
        "PR動画に森下が出演"
    ]


def test_links_are_absolute_web_addresses_without_tracking():
    links = "/a?id=7&utm_source=rss", "javascript:alert(1)", None
    feed = rss(*(item(*TIGERS, link=link, guid="123") for link in links))
    assert [a.url for a in articles(feed, base="https://news.example/feed")] == [
        "https://news.example/a?id=7",
        None,
        None,
    ]


def test_faulty_xml_still_gives_its_whole_items():
    feed = "Warning: a plugin spoke\n" + rss(item(*TIGERS), item(*GIANTS)).replace("サヨナラ", "&nbsp;& \x0b")
    document = read_feed(feed[: feed.index("戸郷")], NOW)
    assert [each.article.body for each in document.items] == [TIGERS[1]]
    assert document.problems == ["item 2: the feed breaks off in it."]


def test_one_bad_character_reference_costs_no_item():
    feed = rss(item(*TIGERS), item(*GIANTS)).replace("サヨナラ", "&#55357;&#56832;&#99999999999;")
    assert [a.body for a in articles(feed)] == [TIGERS[1], GIANTS[1]]


def test_an_unreadable_date_is_named_and_the_item_kept():
    document = read_feed(rss(item(*TIGERS, at="さっき")), NOW)
    assert [(each.article.published, each.dated) for each in document.items] == [(NOW, False)]
    assert "item 1" in document.problems[0]


def test_entities_are_never_expanded():
    declaration = '<!DOCTYPE rss [<!ENTITY a "膨張">]>'
    feed = rss(item("見出し")).replace("見出し", "&a;")
    with pytest.raises(FeedError, match="entities"):
        read_feed(declaration + feed, NOW)
    assert "膨張" not in articles(feed.replace("<channel>", f"\n{declaration}<channel>"))[0].title


def test_too_many_items_are_refused():
    with pytest.raises(FeedError, match="limit of 2 items"):
        read_feed(rss(*[item(*TIGERS)] * 3), NOW, most=2)


@pytest.mark.parametrize("encoding", ["EUC-JP", "Shift_JIS", "UTF-16", "ISO-2022-JP"])
def test_declared_encodings(encoding):
    feed = f'<?xml version="1.0" encoding="{encoding}"?>{rss(item(*GIANTS))}'.replace("―", "-")
    Path("feed").write_bytes(feed.encode(encoding))
    assert [(a.title, a.published) for a in read_file(Path("feed"), NOW).articles] == [(GIANTS[0], EVENING)]


def test_a_wrong_encoding_is_refused_and_not_stored_garbled():
    Path("feed").write_bytes(f'<?xml version="1.0" encoding="UTF-8"?>{rss(item(*GIANTS))}'.encode("cp932"))
    with pytest.raises(GaiyaError, match="encoding"):
        read_file(Path("feed"), NOW)


@given(st.integers(0, 400), st.lists(st.sampled_from([*"<>&;#[]!/\"'\0 ", "<![", "</item>", "<item>", "]]>", "&#x"])))
def test_damaged_feeds_are_read_or_refused(place, damage):
    feed = rss(item(*TIGERS, link="https://news.example/1"), item(*GIANTS))
    try:
        read = articles(feed[:place] + "".join(damage) + feed[place:])
    except FeedError:
        return
    assert all(article.id and article.published.tzinfo for article in read)
