"""The written sayings, and how one is chosen."""

import re

import pytest

from models.talk import house, persona
from models.talk.composing import Option, Reading, compose
from models.talk.echo import Echo
from models.talk.lexicon import holds
from models.talk.line import Line
from models.talk.text import hear
from models.talk.topics import TopicFinder
from models.talk.turns import Prompt, Turn
from models.talk.weights import SHIPPED, VECTORS_FILE
from models.tokens import tokenise
from models.vectors.table import VectorTable

NAMES = {"巨人", "森下"}
SAYINGS = [
    *(saying for part in ("opening", "closing", "fallback") for saying in house.sayings(part)),
    *(saying for topic in house.topics().values() for saying in topic.sayings),
]


@pytest.fixture(scope="module")
def read():
    table = VectorTable.load(SHIPPED / VECTORS_FILE)
    finder, echo = TopicFinder(table), Echo(table, ["買う", "食べる", "見る", "好き", "歩く"], NAMES)

    def reading(text, said=(), **acts):
        turn = Turn.of(Prompt(text, said=said))
        line = Line.read(turn.text, finder, NAMES)
        return Reading(turn, line, acts, echo.slots(line))

    return reading


def test_no_saying_speaks_of_a_self_a_number_or_anything_unfit():
    def is_unfit(text):
        tokens = tokenise(text)
        speaks_of_self = re.search(r"私|僕|うちの|わが家|\d", text)
        return speaks_of_self or persona.is_taboo(tokens) or holds(tokens, "insult_words")

    assert [saying.text for saying in SAYINGS if is_unfit(saying.text)] == []


def test_no_saying_puts_a_result_beside_a_name():
    named = [saying.text for saying in SAYINGS if "{name}" in saying.text]
    assert named
    assert [text for text in named if holds(tokenise(text), "result_words")] == []


def test_every_act_has_example_lines_and_a_reply(read):
    assert house.acts_of("any") == house.patterns().keys() >= {act for _, act in house.labelled_lines()}
    assert all(compose(read("あれ", **{act: 1})) for act in house.patterns())


@pytest.mark.parametrize(
    ("noun", "topic"),
    [("ピッコロ", "instrument"), ("ジャッカル", "animal"), ("白内障", "illness"), ("犬小屋の屋根", "premises")],
)
def test_an_unlisted_noun_finds_its_topic_through_the_blend(read, noun, topic):
    assert topic in {mention.topic for mention in read(noun).line.mentions}


@pytest.mark.parametrize(
    ("acts", "expected"),
    [
        ({"bought": 0.9, "lost": 0.1}, "ピッコロを買ったんですね.最初に演奏してみたい曲はありますか?"),
        ({"bought": 0.6, "lost": 0.4}, "ピッコロを買ったんですね."),
        ({"broke": 0.3, "lost": 0.3, "mishap": 0.3, "bought": 0.1}, "ピッコロを買ったんですね。"),
        ({"bought": 0.4, "lost": 0.4, "tell": 0.2}, "ピッコロを買ったんですね。"),
    ],
)
def test_the_surer_the_act_the_more_the_reply_says(read, acts, expected):
    assert re.fullmatch(expected.replace("?", r"\?"), compose(read("ピッコロ買った", **acts)))


def test_with_no_act_and_no_clause_it_asks_about_the_topic(read):
    assert re.search("羅針盤の話.*聞", compose(read("これが例の羅針盤", tell=0.3, blame=0.3, order=0.4)))


def test_it_does_not_ask_what_the_line_has_told(read):
    assert compose(read("カレー作った", made=1)).endswith("か?")
    assert not compose(read("カレー作ったら焦げた", made=1)).endswith("たか?")


def test_with_no_clause_a_likely_mood_is_preferred_to_asking_about_the_topic(read):
    assert "話" not in compose(read("これが例の羅針盤", broke=0.45, tell=0.3, order=0.25))


def test_a_generated_closing_competes_and_is_not_said_twice(read):
    generated = [Option(1.5, "いい音がしそうですね。")]
    assert compose(read("ピッコロ買った", bought=1), generated).endswith("いい音がしそうですね。")
    assert "いい音" not in compose(read("ピッコロ買った", ["いい音がしそうですね。"], bought=1), generated)


@pytest.mark.parametrize(
    "word", ["セッ○ス", "せっくちゅ", "ち●こ", "オッパオ", "ま ん こ", "チソコ", "おち○ぽ", "ガイヅ"]
)
def test_a_word_not_known_to_be_harmless_is_not_said_back(read, word):
    pieces = {piece.text or piece.key for piece in hear(Turn.of(Prompt(word)).text) if len(piece.text or piece.key) > 1}
    assert not any(piece in slot for slot in read(f"{word}見た").slots.values() for piece in pieces)


def test_a_name_is_said_back_without_its_result(read):
    assert read("森下ホームラン打った").slots == {"name": "森下"}


@pytest.mark.parametrize(("line", "noun"), [("からすみもらった", "からすみ"), ("金木犀が咲いた", "金木犀")])
def test_a_listed_noun_that_unidic_cuts_is_said_back_whole(read, line, noun):
    assert read(line).slots["it"] == noun


def test_half_a_verb_is_no_topic(read):
    assert read("カーテン新調した").slots["it"] == "カーテン"
