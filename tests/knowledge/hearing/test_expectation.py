from datetime import timedelta

import pytest
from msgspec.structs import replace

from knowledge.articles import Article
from knowledge.domain.pack import load_pack
from knowledge.hearing.expectation import STORIES, Clippings, expect, newest_in
from knowledge.index import NewsIndex
from knowledge.stories import Reader
from knowledge.topics import Interests
from tests.fakes import NOW

PACK = load_pack("npb")


def story(name, team, days_ago=0, feed="f"):
    body = f"{team}は六回に{name}がソロを放ち、1―0で西武を下した。"
    article = Article(name, f"{team}が零封", body, NOW - timedelta(days_ago))
    return Reader(PACK).read(article, feed=feed, announce=False)


def people(stories, interests=None):
    clippings = Clippings()
    for each in stories:
        clippings.add(each)
    return [*expect(clippings.newest(frozenset("f"), NOW), interests or Interests([], (), NOW), NOW).people]


def test_todays_names_come_before_last_weeks():
    assert people([story("栗原", "ソフトバンク", 7), story("森下", "阪神")])[0] == "森下"


@pytest.mark.parametrize(("team", "first"), [("tigers", "森下"), ("hawks", "栗原")])
def test_the_channels_talk_raises_its_teams_names(team, first):
    talk = Interests([(NOW, [(team, "")])], (), NOW)
    assert people([story("栗原", "ソフトバンク"), story("森下", "阪神")], talk)[0] == first


def test_a_school_is_expected_by_its_short_name_as_one_that_plays():
    article = Article("a", "県大会の決勝", "新潟県の日本文理高校が3―2で勝ち、甲子園出場を決めた。", NOW)
    clippings = Clippings()
    clippings.add(Reader(PACK).read(article, feed="f", announce=False))
    assert "日本文理" in expect(clippings.newest(frozenset("f"), NOW), Interests([], (), NOW), NOW).names


def test_later_stories_and_other_feeds_give_no_names():
    assert people([story("栗原", "ソフトバンク", -1), story("森下", "阪神", feed="g")]) == []


def test_clippings_keep_what_the_whole_index_would_give_and_no_more():
    clippings, index, first = Clippings(), NewsIndex(PACK), story("森下", "阪神")
    for hours in [*range(0, 2 * STORIES, 2), *range(1, 2 * STORIES, 2)]:
        each = replace(first, article=replace(first.article, id=str(hours), published=NOW - timedelta(hours=hours)))
        clippings.add(each)
        index.add(each)
    assert clippings.newest(frozenset("f"), NOW) == newest_in(index, None, NOW)
    clippings.remove("f", "0")
    assert [clipping.id for clipping in clippings.newest(frozenset("f"), NOW)] == [*map(str, range(1, STORIES))]
