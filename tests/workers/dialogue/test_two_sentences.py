"""When two sentences may each be the answer, the reply has both."""

from tests.news import Channel, account, story
from workers.dialogue.policy import Dialogue
from workers.dialogue.quoting import breaks_off
from workers.dialogue.wording import MAX_CHARS

TITLE = "瀬戸口の新しい練習"
OPENING = "楽天の瀬戸口は今年の春から、ゴムひもを使った練習を続けている。"


def reply_to(question, body, chances_by_word):
    """The reply when the clauses that have these words have these chances."""

    def judge(evidence):
        texts = [match.clause.text for match in evidence.shortlist]
        return [sum(chance for word, chance in chances_by_word.items() if word in text) for text in texts]

    channel = Channel([story(TITLE, body)], "07-01 23:00")
    channel.dialogue = Dialogue(channel.index.pack, channel.index, judge)
    return channel.say(question)


def test_a_rival_that_does_not_follow_on_is_told_as_standing_elsewhere():
    body = OPENING + "チームは遠征中だ。その狙いは肩の故障を防ぐことだった。"
    reply = reply_to("瀬戸口はなんでゴムひも使ってるの？", body, {"ゴムひも": 0.5, "故障": 0.4})
    assert reply.kind == "answer"
    assert "続けています。別の箇所では、その狙いは肩の故障を防ぐこと" in reply.text


def test_a_faint_one_is_left_out():
    body = OPENING + "チームは遠征中だ。その狙いは肩の故障を防ぐことだった。"
    assert "故障" not in reply_to("瀬戸口はなんでゴムひも使ってるの？", body, {"ゴムひも": 0.85, "故障": 0.1}).text


def test_long_sentences_are_cut_down_to_make_room_for_each_other():
    body = (
        "楽天の瀬戸口は昨年の秋季キャンプで小林コーチと何度も話し合いを重ね、"
        "今年の春から本拠地の室内練習場でゴムひもを使った練習を毎朝続けている。"
        "瀬戸口は高校時代から毎年のように夏場になると球威が落ちることに悩んできたが、"
        "この練習の一番の狙いは肩の故障を防ぐことだと説明した。"
    )
    reply = reply_to("瀬戸口はなんでゴムひも使ってるの？", body, {"ゴムひも": 0.5, "故障": 0.4})
    assert "ゴムひも" in reply.text
    assert "故障" in reply.text
    assert len(reply.text) <= MAX_CHARS


def test_a_cut_may_fall_at_a_comma_but_not_inside_a_phrase():
    told = account(TITLE, OPENING)
    assert not breaks_off("「楽天の瀬戸口は今年の春から…」とのことです。", told)
    assert breaks_off("「楽天の瀬戸口は今年の春から、ゴムひ…」とのことです。", told)
