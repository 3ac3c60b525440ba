"""Questions about reports in the sports papers' own manner."""

import pytest

from tests.news import Channel, story

NEWS = [
    story(
        "【阪神】佐藤輝明が２０号　伊原は４勝目",
        "＜阪神５－３中日＞◇１日◇甲子園\n阪神佐藤輝明内野手（27）が、１試合３本塁打の活躍を見せた。"
        "４回、中日大野雄大投手（37）の直球をフルスイング。右中間へ20号２ランを放った。打率は・312に上がった。"
        "球団では掛布雅之以来の快挙となった。先発の伊原は６回３失点で４勝目。"
        "７回からは及川、石井とつなぎ、９回は岩崎が３人で片付けた。チームは連敗を４で止めた。",
    ),
    story(
        "広島が完封負け　森下は８敗目",
        "「広島０－２ＤｅＮＡ」（１日、マツダスタジアム）\n打線は相手先発・東の前に散発４安打。"
        "先発・森下は三回、牧に１４号２ランを被弾。四回以降は立ち直り、７回２失点と試合をつくったが、８敗目となった。"
        "１０９球を投げた右腕は「あの１球だけ」と悔やんだ。\n広島・新井監督の話　点が取れないのは私の責任。",
    ),
    story(
        "【ロッテ】小島和哉が今季初完封",
        "＜ロッテ３－０オリックス＞◇１日◇ＺＯＺＯマリン\nロッテ小島和哉投手（29）が、今季初完封で５勝目を挙げた。"
        "オリックスは曽谷が６敗目。今季８度目の完封負けで４位に転落した。",
    ),
    story("巨人・山崎伊織が７回１失点で６勝目　湯浅は１軍昇格"),
    story(
        "【２日の予告先発】西武は隅田、楽天は早川",
        "２日の予告先発が発表された。\n西武（隅田）―楽天（早川）",
        "07-01 18:00",
    ),
]


def last_reply(*turns, news=NEWS, time="07-01 23:30"):
    channel = Channel(news, time)
    return [channel.say(turn) for turn in turns][-1]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("サトテル何号？", "20号"),
        ("サトテルの打率は", "・312"),
        ("大野誰に打たれた", "佐藤輝明"),
        ("石井投げた？", "石井とつなぎ"),
        ("阪神最後誰が投げた？", "岩崎"),
        ("阪神の連敗いくつで止まった？", "阪神は連敗を4で止めました"),
        ("カープの負け投手は？", "森下は"),
        ("カープの森下何球？", "109球を投げた森下は"),
        ("東どうだった", "広島打線は"),
        ("新井監督はなんて？", "私の責任"),
        ("山崎勝った？", "6勝目"),
        ("とらほー？今日勝った？", "5-3"),
        ("巨人の先発誰", "山崎伊織"),
        ("湯浅一軍上がった？", "1軍昇格"),
        ("今日って中日が阪神に勝ったんだっけ、どうだったっけ", "3-5"),
        ("木曜の西武は誰が先発するの", "隅田"),
    ],
)
def test_they_are_answered(question, expected):
    reply = last_reply(question)
    assert reply.kind == "answer"
    assert expected in reply.text


@pytest.mark.parametrize("question", ["ロッテ連勝してる？", "隅田どうだった？", "大野何号打った？"])
def test_what_a_report_only_seems_to_answer_is_declined(question):
    assert last_reply(question).kind in ("related", "none")


def test_the_other_teams_fortunes_are_not_put_on_the_hero():
    assert "小島" not in last_reply("オリックス今何位？").text


def test_a_bare_by_whom_keeps_the_passive_of_the_question_before():
    assert "牧" in last_reply("カープの森下ホームラン打たれた？", "誰に？").text


def test_todays_results_after_one_of_them_are_the_others():
    text = last_reply("阪神勝った？", "今日の試合結果は？").text
    assert ("ロッテ" in text, "阪神" in text) == (True, False)


def test_a_total_is_not_given_once_a_later_home_run_has_outdated_it():
    news = [
        story("阪神３―２中日", "阪神の森下が四回に１７号ソロを放った。", "06-30 22:00"),
        story("阪神４―１中日", "阪神の森下が初回に先制ソロを放った。"),
    ]
    reply = last_reply("森下何号？", news=news)
    assert (reply.kind, "17号" in reply.text) == ("related", False)


def test_a_result_with_no_score_comes_with_its_headline():
    news = [story("【巨人】１６安打１１得点で広島に大勝", "ダルベックが３安打３打点。")]
    assert "11得点" in last_reply("巨人どうだった？", news=news).text


def test_a_player_is_known_by_the_short_name_that_papers_use():
    news = [story("ソフトバンク５―２西武", "先発のスチュワートは９５球で５回２失点。")]
    assert "95球" in last_reply("スチュワート・ジュニア何球投げた？", news=news).text


def test_managing_to_score_is_not_being_scored_on():
    assert "2ラン" in last_reply("阪神ホームランで点取れた？").text


def test_a_subject_is_not_said_twice_in_two_spellings():
    news = [story("ソフトバンク・前田悠伍が１０勝", "前田悠が７回無失点と好投し、開幕から無傷の１０勝目を挙げた。")]
    text = last_reply("前田悠伍どうだった？", news=news).text
    assert ("前田悠が7回無失点" in text, "前田悠伍は" in text) == (True, False)


def test_a_game_that_was_nearly_rained_off_is_not_told_as_called_off():
    body = "楽天と西武の一戦は、いつノーゲームになってもおかしくない雨になった。最後は本塁打が出て競り勝った。"
    reply = last_reply("楽天西武どっち勝った？", news=[story("雨の一戦", body)])
    assert reply.kind != "answer" or "競り勝" in reply.text


def test_an_overseas_teams_result_is_not_last_years():
    news = [
        story("レッドソックスが優勝", "レッドソックスが４―３でロッキーズを下した。", "01-10 12:00"),
        story("レスターが快投", "レッドソックスのレスターが完封した。チームも７―０で大勝した。"),
    ]
    assert "4―3" not in last_reply("レッドソックス何対何で勝った？", news=news).text


def test_a_report_that_is_offered_is_not_said_to_be_missing():
    news = [story("村上が２発", "米大リーグは３０日、各地で行われた。ブルージェイズの岡本は欠場した。", "07-01 12:00")]
    assert "記事は見つかりません" not in last_reply("岡本今日何打点？", news=news).text
