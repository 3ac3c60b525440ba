from datetime import timedelta

import msgspec
import pytest

from tests.news import Channel, story
from workers.dialogue.records import Exchange

NAMESAKES = [
    story("阪神３―２中日", "阪神は佐藤輝が２安打を放った。"),
    story("ロッテ５―２楽天", "ロッテは佐藤が３安打を放った。"),
]


def test_an_ellipsis_takes_the_question_before_and_a_bare_question_takes_the_person():
    channel = Channel(time="07-02 23:40")
    channel.say("サトテル打った？")
    assert "5打数4安打" in channel.say("中野は？").text
    channel.say("下村どうだった？")
    assert "94球" in channel.say("何球？").text


def test_a_follow_up_keeps_to_the_threads_game():
    channel = Channel()
    channel.say("金曜の阪神どうだった？")
    assert "大竹" in channel.say("先発は？").text
    assert channel.say("何セーブ目？").kind != "answer"


def test_in_a_busy_channel_each_user_has_a_thread_and_a_reply_joins_another():
    channel = Channel()
    channel.say("阪神どうだった？", user="tora")
    channel.say("巨人どうだった？", user="usagi")
    assert "村上" in channel.say("勝ち投手は？", user="tora").text
    assert "井上" in channel.say("勝ち投手は？", user="tora", replying_to="1").text


def test_more_never_repeats_and_ends():
    channel = Channel(time="06-30 23:00")
    texts = [channel.say("阪神どうだった？").text]
    while (reply := channel.say("他には？", replying_to="0")).kind == "answer" and len(texts) < 20:
        texts.append(reply.text)
    assert 3 < len(texts) == len(set(texts)) < 20
    assert reply.kind == "none"


def test_more_does_not_retell_a_play_in_another_outlets_words():
    news = [
        story("阪神３―２中日", "阪神は森下が十回にサヨナラ本塁打を放った。"),
        story("阪神がサヨナラ勝ち", "阪神は中日に３―２で勝った。延長十回、森下がサヨナラ弾を左翼へ運んだ。"),
    ]
    channel = Channel(news, "07-01 23:00")
    assert "森下" in channel.say("阪神勝った？").text
    assert "森下" not in channel.say("他には？").text


def test_detail_tells_more_of_the_same_person():
    channel = Channel(time="07-04 23:00")
    first, detail = channel.say("篠木どうだった？"), channel.say("詳しく")
    assert detail.kind == "answer"
    assert detail.text not in first.text
    assert {source.id for source in detail.sources} <= {"sample-030", "sample-031"}


def test_a_follow_up_to_a_deleted_message_or_an_old_thread_asks_what_is_meant():
    channel = Channel()
    channel.say("阪神どうだった？")
    assert "どの話題" in channel.say("他には？", replying_to="deleted").text
    channel.at += timedelta(hours=2)
    assert "どの話題" in channel.say("詳しく").text


def test_a_thread_survives_being_stored():
    channel = Channel()
    channel.say("阪神どうだった？")
    channel.history = msgspec.msgpack.decode(msgspec.msgpack.encode(channel.history), type=list[Exchange])
    assert "ドリス" in channel.say("セーブは？").text


def test_with_nothing_to_tell_namesakes_apart_the_bot_asks():
    channel = Channel(NAMESAKES, "07-01 23:00")
    asked = channel.say("佐藤打った？")
    assert asked.kind == "none"
    assert "阪神の佐藤輝" in asked.text
    assert "ロッテの佐藤" in asked.text
    assert "3安打" in channel.say("ロッテの").text


def test_the_channels_team_or_talk_tells_namesakes_apart():
    assert "2安打" in Channel(NAMESAKES, "07-01 23:00", teams=["tigers"]).say("佐藤打った？").text
    channel = Channel(NAMESAKES, "07-01 23:00")
    channel.say("ロッテ大好き")
    assert "3安打" in channel.say("佐藤打った？").text


def test_why_quotes_no_chat():
    assert "ひみつ" not in Channel().say("阪神のひみつの先発は誰？").why


def test_a_question_about_other_news_leaves_the_thread():
    news = [story("阪神３―２中日"), story("沢村賞に伊藤大海", "沢村賞に日本ハムの伊藤大海投手が選ばれた。")]
    channel = Channel(news, "07-01 23:00")
    channel.say("阪神勝った？")
    assert "伊藤大海" in channel.say("沢村賞だれ？").text


@pytest.mark.parametrize(
    "line",
    [
        "猫を飼い始めたんだ",
        "引っ越したんだ",
        "給料日まだかな",
        "なんでそんな詳しいの",
        "眠れないんだけどどうしたらいい？",
        "今何時？",
        "明日何着ていこうかな",
        "彼女できた",
    ],
)
def test_everyday_talk_after_an_answer_is_no_follow_up(line):
    channel = Channel()
    channel.say("サトテル打った？")
    assert channel.say(line).kind == "chat"


def test_a_reply_does_not_grow_with_its_thread():
    channel = Channel()
    first = channel.say("阪神どうだった？")
    for text in ("他には？", "巨人どうだった？", "詳しく", "西武どうだった？"):
        channel.say(text)
    assert channel.say("阪神どうだった？").focus == first.focus


@pytest.mark.parametrize(
    ("before", "question", "expected"),
    [
        ("巨人エラー何個したん", "森下にサヨナラ打たれたピッチャー誰？", "松山"),
        ("サトテル今日打った？", "金丸だめだったの？", "7回1失点"),
        ("涌井のピッチングどうだった", "北斗ボコられたん？", "8失点"),
        ("金曜の阪神どうだった？", "井上何勝目？", "勝目"),
    ],
)
def test_a_question_with_a_subject_of_its_own_is_answered_as_if_it_came_first(before, question, expected):
    alone, channel = Channel().say(question), Channel()
    channel.say(before)
    reply = channel.say(question)
    assert (reply.kind, reply.text) == ("answer", alone.text)
    assert expected in reply.text


def test_the_other_sides_starter_is_never_another_days():
    channel = Channel(time="07-03 22:30")
    first = channel.say("今日の楽天どうだった")
    assert {source.id for source in channel.say("相手の先発は？").sources} <= {source.id for source in first.sources}


@pytest.mark.parametrize(
    ("first", "second"), [("村上の調子どう？", "防御率は？"), ("ソフトバンク勝った？", "なんで？")]
)
def test_what_was_just_said_is_not_said_again(first, second):
    channel = Channel()
    assert channel.say(first).text not in channel.say(second).text


def test_a_counter_for_anything_counts_what_was_asked_about():
    channel = Channel()
    channel.say("サンタナ今日ホームラン打った？")
    assert "14号" in channel.say("何個？").text


@pytest.mark.parametrize("question", ["他の試合は？", "他球場は？", "ほかの試合どうだった", "パリーグは？"])
def test_other_games_are_those_that_the_thread_is_not_about(question):
    channel = Channel()
    channel.say("阪神どうだった")
    reply = channel.say(question)
    assert "ソフトバンクはロッテに7-2で勝ちました。" in reply.text.splitlines()
    assert "阪神" not in reply.text
