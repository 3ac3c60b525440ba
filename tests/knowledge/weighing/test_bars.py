"""Each of these holds even for a judge that takes whatever it is offered."""

import pytest

from knowledge.index import NewsIndex
from tests.news import Channel, reader, story
from workers.dialogue.policy import Dialogue

GAME = story(
    "阪神３―２中日",
    "阪神は１日、中日を３―２で下した。先発の才木は７回５安打１失点。"
    "八回に森下が松山から１２号ソロを放った。高橋宏は１１０球で降板した。",
)
PREVIEW = story("阪神・村上、３日の広島戦で連敗止める", "阪神の村上は３日の広島戦に先発する予定だ。", "07-02 15:00")
ABROAD = story(
    "【ＭＬＢ】ドジャース３―１ジャイアンツ", "ドジャースは２日、ジャイアンツを３―１で下した。", "07-02 14:00"
)
OLD = story("主将が選手宣誓", "夏の甲子園が開幕し、青葉高校の山田主将が選手宣誓を務めた。")


@pytest.fixture(scope="module")
def credulous():
    index = NewsIndex(reader().analyser.pack)
    for item in (GAME, PREVIEW, ABROAD, OLD):
        index.add(item)
    return Dialogue(index.pack, index, lambda evidence: [1.0] + [0.0] * (len(evidence.shortlist) - 1))


def ask(dialogue, question):
    channel = Channel([], "07-02 23:00")
    channel.dialogue = dialogue
    return channel.say(question)


@pytest.mark.parametrize(
    "question",
    [
        "今日阪神勝った？",
        "今日巨人何対何？",
        "今日森下ホームラン打った？",
        "才木ホームラン何号打った？",
        "森下何失点？",
        "高橋遥人何球投げたん",
        "森下抹消された？",
        "2014年の夏の甲子園で選手宣誓を務めた主将は誰ですか？",
    ],
)
def test_another_day_team_player_or_role_is_never_the_answer(credulous, question):
    assert ask(credulous, question).kind in ("related", "none")


@pytest.mark.parametrize(
    ("question", "expected"), [("森下ホームラン何号？", "12号"), ("森下に打たれたピッチャー誰？", "松山")]
)
def test_the_right_clause_is_left(credulous, question, expected):
    reply = ask(credulous, question)
    assert (reply.kind, expected in reply.text) == ("answer", True)


def test_a_teams_home_run_is_not_taken_from_another_teams_story(credulous):
    assert ask(credulous, "西武のホームラン誰？").kind != "answer"
