import msgspec
import pytest
from msgspec.structs import replace

from knowledge.errors import GaiyaError
from knowledge.index import EVERY_STORY, NewsIndex
from knowledge.language.vocabulary import Vocabulary
from knowledge.stories import Story
from tests.news import Channel, at, reader, sample_stories, story


def index_of(stories):
    index = NewsIndex(reader().analyser.pack)
    for item in stories:
        index.add(item)
    return index


def ids(index, term=EVERY_STORY, time="12-31 00:00"):
    return [entry.id for entry in index.scope(None, at(time)).newest(term, 100)]


def test_stories_come_newest_first_however_they_were_loaded_and_never_from_the_future():
    index = index_of(reversed(sample_stories()))
    assert ids(index, time="06-30 21:30") == ["sample-002", "sample-001"]
    index.add(story("阪神が練習", time="06-30 21:20", key="late"))
    assert ids(index, time="06-30 21:30") == ["sample-002", "late", "sample-001"]


def test_an_edit_replaces_the_facts_of_its_own_feeds_story_alone():
    index = index_of(
        [story("阪神が勝利", key="1"), story("阪神が勝利", key="1", feed="other"), story("巨人が勝利", key="1")]
    )
    assert (len(index), ids(index, "@tigers"), ids(index, "@giants")) == (2, ["1"], ["1"])


def test_a_removed_story_leaves_no_trace():
    first, *rest = sample_stories()
    index = index_of([first, *rest])
    index.remove("main", first.article.id)
    index.remove("main", "unknown")
    scope, expected = (each.scope(None, at("12-31 00:00")) for each in (index, index_of(rest)))
    assert [scope.count(term) for term in first.terms.split()] == [expected.count(term) for term in first.terms.split()]


def test_a_story_survives_being_stored():
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(sample_stories()), type=list[Story]) == sample_stories()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[concepts]\ngoal = { is = "nothing" }', "'nothing'"),
        ('[concepts]\ngoal = { wrods = "x" }', "wrods"),
        ("[concepts]\ngoal = { hint = '(' }", "hint"),
    ],
)
def test_a_mistake_in_a_packs_words_is_named(tmp_path, text, message):
    (tmp_path / "dialogue.toml").write_text(text)
    with pytest.raises(GaiyaError, match=message):
        Vocabulary(replace(reader().analyser.pack, folder=tmp_path))


def test_a_story_stored_with_an_earlier_editions_terms_is_found_and_removed():
    stored = replace(story("阪神３―２中日"), terms="昔の索引語", edition=0)
    channel = Channel([stored], "07-01 23:00")
    assert channel.say("今日阪神勝った？").kind == "answer"
    channel.index.remove("main", stored.article.id)
    assert len(channel.index) == 0
