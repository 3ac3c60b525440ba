import re
from functools import cache

from hypothesis import example, given, settings
from hypothesis import strategies as st

from knowledge.language.days import calendar_day
from knowledge.stories import unpack
from models.tokens import normalise
from tests.news import Channel, reader, sample_stories, story

PREDICATES = [
    "どうだった？",
    "勝った？",
    "打った？",
    "何対何？",
    "の先発は？",
    "は誰に打たれた？",
    "何球？",
    "ホームラン何号？",
    "のホームラン誰？",
    "なんで負けた？",
]
FOLLOW_UPS = ["他には？", "詳しく", "何回？", "誰が打ったの？", "相手の先発は？", "昨日は？"]
TIMES = [f"07-0{day} {hour}:00" for day in range(1, 7) for hour in ("08", "23")]


@cache
def subjects():
    people = {person.name for item in sample_stories() for person in unpack(item.packed).people}
    return sorted(people) + [team.name for team in reader().analyser.pack.teams] * 10


conversations = st.tuples(
    st.deferred(lambda: st.sampled_from(subjects())),
    st.sampled_from(PREDICATES),
    st.lists(st.sampled_from(FOLLOW_UPS), max_size=2),
)


@settings(max_examples=250)
@given(conversations, st.sampled_from(TIMES))
def test_no_answer_has_a_name_or_number_that_its_sources_lack(conversation, time):
    subject, predicate, follow_ups = conversation
    channel = Channel(time=time)
    for reply in [channel.say(text) for text in (subject + predicate, *follow_ups)]:
        assert len(reply.text) <= 140
        assert len(reply.sources) <= 2
        if reply.kind == "answer":
            cited = [item for item in sample_stories() if item.article.id in {source.id for source in reply.sources}]
            assert cited
            assert all(item.article.published <= channel.at for item in cited)
            assert_faithful(reply.text, cited)


def assert_faithful(text, cited):
    source = normalise(" ".join(f"{item.article.title} {item.article.body}" for item in cited))
    for day in (day for item in cited for day in (item.day, calendar_day(item.article.published))):
        text = text.removeprefix(f"{day.month}月{day.day}日")
    assert set(re.findall(r"\d+", re.sub(r"^\d+月\d+日の試合", "", text))) <= set(re.findall(r"\d+", source))
    for entity in (entity for sentence in reader().analyser.analyse(text) for entity in sentence.entities):
        if entity.kind in ("person", "team") and entity.text not in source:
            # A scoreline may give a team by its initial alone.
            assert entity.kind == "team"
            assert any(entity.ids[0] in item.teams for item in cited)


@settings(max_examples=150)
@given(
    st.lists(
        st.text(max_size=40) | st.text("阪神森下何誰今日勝打っ回はの？、「(0123/月-対", max_size=16),
        min_size=1,
        max_size=3,
    )
)
def test_any_message_gets_a_reply(messages):
    channel = Channel()
    for reply in map(channel.say, messages):
        assert bool(reply.text) == (reply.kind != "chat")


@settings(max_examples=100)
@given(*[st.text(max_size=30) | st.text("阪神中日森下がはを勝打ったれず、。「」()◆ 0139-―日回\n", max_size=40)] * 2)
@example("\x08", "\x08")  # A sentence with no words.
def test_any_article_can_be_read_asked_about_and_posted(title, body):
    channel = Channel([story(title, body, key="1")], "07-01 23:00")
    for reply in (channel.idle(), channel.say("阪神どうだった？"), channel.say("森下は？"), channel.say("詳しく")):
        assert len(reply.text) <= 140


def test_a_very_long_clause_is_quoted_in_part():
    channel = Channel([story("森下が語る", f"阪神の森下は「{'とてもうれしいです' * 60}」と話した。")], "07-01 23:00")
    text = channel.say("森下なんて言ってた？").text
    assert len(text) <= 140
    assert "…" in text
