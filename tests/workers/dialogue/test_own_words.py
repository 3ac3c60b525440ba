"""Questions in the fan's own words, about stories that are no game reports."""

import pytest

from knowledge.domain.pack import load_pack
from knowledge.errors import GaiyaError
from knowledge.language.thesaurus import Thesaurus
from tests.news import Channel, story

NEWS = [
    story(
        "楽天・瀬戸口が結婚を発表",
        "楽天の瀬戸口由伸投手（２８）が１日、会社員の女性と結婚したと発表した。"
        "２人は３年前、知人の紹介がきっかけで交際を始めた。挙式は１２月にハワイで行う予定だ。"
        "オフの趣味は渓流釣りで、青森まで足を延ばすこともある。",
    ),
    story(
        "少年野球大会の協賛が決まる",
        "東北少年野球連盟は１日、秋の大会の特別協賛社が青葉電機に決まったと発表した。"
        "大会は１０月１０日に開幕し、４８チームが参加する。大会のチームカラーは青色だ。",
    ),
]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("少年野球の大会のスポンサーどこ？", "青葉電機"),
        ("瀬戸口の趣味なに", "渓流釣り"),
        ("せとぐち結婚したん？", "結婚"),
        ("瀬戸口よしのぶ結婚したん？", "結婚"),
        ("大会のチームカラーって何色？", "青色"),
        ("セトさんの趣味なに？", "渓流釣り"),
        ("東北少年野球連盟が開く秋の大会には、全部でいくつのチームが参加する予定か。", "48チーム"),
    ],
)
def test_they_are_answered(question, expected):
    reply = Channel(NEWS, "07-01 23:00").say(question)
    assert (reply.kind, expected in reply.text) == ("answer", True)


def test_a_word_that_only_the_thesaurus_knows_finds_its_sentence():
    assert "知人の紹介" in Channel(NEWS, "07-01 23:00").say("瀬戸口の馴れ初めって何？").text


@pytest.mark.parametrize("question", ["瀬戸口の年俸いくら？", "瀬戸口の好きな食べ物は何？", "瀬戸口引退するの？"])
def test_what_the_story_lacks_is_declined(question):
    assert Channel(NEWS, "07-01 23:00").say(question).kind == "related"


def test_a_piece_of_a_long_quotation_stays_in_quotation_marks():
    speech = "今年は苦しい一年でした。" * 12 + "来年は背番号を２１に変えます。" + "応援をお願いします。" * 6
    channel = Channel([story("森下が語る", f"阪神の森下は「{speech}」と話した。")], "07-01 23:00")
    text = channel.say("森下の背番号何番になるの").text
    assert "21に変えます" in text[text.index("「") : text.rindex("」")]
    assert text.count("「") == text.count("」")


@pytest.mark.parametrize("saved", ["推しメン: 主砲、４番\n", "\ufeff# 注\r\n推しメン：　主砲\t4番  # 注\r\n"])
def test_a_pack_adds_to_the_thesaurus_however_its_file_is_saved(saved, tmp_path):
    (tmp_path / "pack.toml").write_text('name = "mine"')
    (tmp_path / "thesaurus.txt").write_bytes(saved.encode())
    thesaurus = Thesaurus(load_pack(str(tmp_path)))
    assert thesaurus.kin(["推しメン"]) == ("主砲", "4番")
    assert "協賛" in thesaurus.kin(["スポンサー"])


@pytest.mark.parametrize(("question", "surname"), [("今日森打った？", "森"), ("今宮一発出た？", "今宮")])
def test_a_name_is_told_from_the_words_that_it_runs_into(question, surname):
    channel = Channel()
    read = channel.dialogue.questions.read(question, channel.index.scope(None, channel.at))
    assert [name.full_name for name in read.names] == [surname]


def test_a_common_word_that_sounds_like_a_player_is_not_he():
    assert "津森" not in Channel().say("森下は来年も続けるつもりなん？").text


def test_a_noun_before_tte_is_not_read_as_a_verb():
    channel = Channel()
    assert channel.dialogue.questions.read("森下は引退ってこと？", channel.index.scope(None, channel.at)).concepts == {
        "=retire"
    }


@pytest.mark.parametrize(
    ("saved", "cause"), [("\n主砲 ４番".encode(), "line 2"), ("主砲: ４番".encode("cp932"), "UTF-8")]
)
def test_a_thesaurus_that_cannot_be_read_names_the_cause(saved, cause, tmp_path):
    (tmp_path / "pack.toml").write_text('name = "mine"')
    (tmp_path / "thesaurus.txt").write_bytes(saved)
    with pytest.raises(GaiyaError, match=cause):
        Thesaurus(load_pack(str(tmp_path)))


def test_a_sentence_with_a_topic_of_its_own_is_not_given_a_second():
    news = [story("佐藤輝が球宴で森下と対決", "ＮＰＢは１日、球宴の出場者を発表した。最多得票は佐藤輝だった。")]
    assert "佐藤輝の" not in Channel(news, "07-01 23:00").say("球宴の出場者を発表したの誰？").text


def test_a_team_is_found_beside_kana():
    channel = Channel()
    assert channel.dialogue.questions.read("鷹きょうどう？", channel.index.scope(None, channel.at)).teams == ("hawks",)


def test_who_is_answered_with_a_name_though_the_sentence_has_none():
    body = "元西鉄投手の瀬戸口和久さんが１日、亡くなった。その後１９６１年には年間最多の４２勝を挙げた。"
    reply = Channel([story("瀬戸口さん死去", body)], "07-01 23:00").say(
        "1961年に年間最多の42勝を挙げた西鉄の投手は誰ですか？"
    )
    assert "瀬戸口" in reply.text


def test_ichiban_is_no_number():
    channel = Channel()
    question = channel.dialogue.questions.read("森下が一番苦手な投手は？", channel.index.scope(None, channel.at))
    assert "number" not in {need.kind for need in question.needs}
