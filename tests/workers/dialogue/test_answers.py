from pathlib import Path

import pytest

from benchmarks.answers_cases import read_cases
from knowledge.feeds.sources import read_file
from tests.news import Channel, at, reader, story

ROUNDS = Path(__file__).parents[3] / "benchmarks/data/answers"


def test_the_dialogue_of_the_papers_figure_5():
    body = (
        "楽天が田中の好投で４－１とソフトバンクを破り、２連勝とした。四回、２死一、三塁から中村真の左前適時打で先制。"
        "五回には２四球の走者を置いて山崎武が２試合連続の本塁打を放った。田中は１失点で完投した。"
    )
    older = story("楽天・鉄平が練習に合流", "楽天の鉄平外野手が練習に合流した。", "06-20 12:00")
    channel = Channel([older, story("楽天が２連勝　田中が完投", body)], "07-01 23:00")

    assert channel.say("今日は楽天はどうだったの？").text.startswith("楽天はソフトバンクに4-1で勝ちました。")
    nearest, more = channel.say("鉄平は打ったの？"), channel.say("へー。他には？")

    assert (nearest.kind, more.kind) == ("related", "answer")
    assert "見つかりませんが" in nearest.text
    assert "打っていません" not in nearest.text
    assert "山崎武が2試合連続の本塁打を放ちました。" in nearest.text
    assert "田中は1失点で完投しました。" in channel.history[0].reply.text + more.text
    assert "中村真の左前適時打で先制しました。" in more.text + channel.say("他には？").text


@pytest.mark.parametrize(
    ("time", "question", "expected"),
    [
        ("06-30 23:00", "中日勝った？", "中日は阪神に2-3で敗れました。"),
        ("07-02 23:50", "横浜と広島どっち勝ったの", "DeNAは広島と3-3で引き分けました。"),
        ("07-04 12:00", "西武どうやった", "7月3日、西武はオリックスと4-4で引き分けました。"),
        ("07-06 00:30", "今日のハム何対何？", "日本ハムは楽天に6-3で勝ちました。"),
        ("07-05 23:30", "火曜の巨人どこで試合した？", "6月30日のヤクルト対巨人の試合は、弘前で行われました。"),
        ("07-05 23:30", "オリックスが引き分けた相手どこ？", "7月3日、オリックスは西武と4-4で引き分けました。"),
        ("06-30 23:00", "北山何勝目？", "北山は4四球を与えながら6回3安打2失点で8勝目を挙げました。"),
        ("07-01 23:00", "浅村ヒット出た？", "浅村は4打数無安打でした。"),
        ("06-30 23:00", "ハムのホームラン誰？", "本塁打が報じられているのは、吉田、水野、レイエスです。"),
    ],
)
def test_an_answer_is_worded_from_the_askers_side_with_its_date(time, question, expected):
    reply = Channel(time=time).say(question)
    assert (reply.kind, reply.text[: len(expected)]) == ("answer", expected)


@pytest.mark.parametrize(
    ("question", "named", "not_named"),
    [
        ("誰が打たれたん、サンタナの満塁弾", "ルイーズ", "吉村"),
        ("金丸は誰に打たれた？", "笹原", "井上"),
        ("笹原は誰から打った？", "金丸", "井上"),
    ],
)
def test_roles_count(question, named, not_named):
    text = Channel().say(question).text
    assert named in text
    assert not_named not in text


@pytest.mark.parametrize(
    "question",
    [
        "今日の阪神勝った？",
        "近藤の打率は？",
        "大谷打った？",
        "明日の巨人の先発は？",
        "村上の最速何キロ？",
        "富士山の高さは何メートル？",
    ],
)
def test_what_the_news_does_not_say_is_declined_and_never_left_to_the_generator(question):
    reply = Channel(time="07-06 22:00").say(question)
    assert reply.kind in ("related", "none")
    assert "見つかりません" in reply.text


@pytest.mark.parametrize(
    "line",
    [
        "野球好き？",
        "晩ごはんハムカツにしよかな",
        "阪神ファンやってると胃が痛いわ",
        "巨人優勝すると思う？",
        "ホームラン",
        "中日「すまんな」",
        "宿題終わった？",
        "",
        "🐯",
    ],
)
def test_small_talk_is_left_to_the_generator(line):
    reply = Channel().say(line)
    assert (reply.kind, reply.text) == ("chat", "")


def test_a_farm_game_is_not_the_first_teams():
    farm = story("【２軍】阪神が９―２で大勝", "阪神は１日、ソフトバンクを９―２で下した。井坪が本塁打を放った。")
    channel = Channel([farm], "07-01 23:00")
    assert channel.say("阪神勝った？").kind != "answer"
    assert "2軍" in channel.say("井坪打った？").text


def test_an_old_result_does_not_stand_in_for_a_later_game():
    news = [story("阪神３―２中日"), story("阪神・森下が先制ソロ", time="07-02 19:00")]
    assert Channel(news, "07-02 19:30").say("阪神勝った？").kind == "related"


def test_a_players_team_is_learned_from_the_news():
    body = "阪神は１日、中日を３―２で下した。阪神は五回に柳田が決勝の適時打を放った。"
    reply = Channel([story("阪神が競り勝つ", body)], "07-01 23:00").say("阪神の決勝打は誰？")
    assert (reply.kind, "柳田" in reply.text) == ("answer", True)


def test_a_learned_pack_answers_and_posts_with_no_words_of_its_own():
    body = "ガンバ大阪は１日、鹿島アントラーズに２－１で勝利した。後半４０分に遠藤保仁が決勝ゴールを決めた。"
    channel = Channel([story("ガンバ大阪が逆転勝ち", body, domain="soccer")], "07-01 23:00", domain="soccer")
    assert "ガンバ大阪は鹿島アントラーズに2-1で勝ちました。" in channel.idle().text
    assert channel.say("鹿島アントラーズ勝った？").text.startswith("鹿島アントラーズはガンバ大阪に1-2で敗れました。")
    assert "遠藤保仁" in channel.say("ゴール決めたの誰？").text


@pytest.mark.parametrize(
    ("name", "articles"),
    [("阪神", ["039", "023", "018"]), ("サトテル", ["039"]), ("", ["039", "038", "036"]), ("大谷", [])],
)
def test_headlines_are_the_latest_events_of_a_team_or_player(name, articles):
    reply = Channel().dialogue.headlines(name, at=at("07-05 23:30"))
    assert [source.id for source in reply.sources] == [f"sample-{number}" for number in articles]
    assert len(reply.text.splitlines()) == max(1, len(articles))


@pytest.mark.parametrize("name", ["august", "may"])
def test_the_written_rounds_stay_right(name):
    articles = read_file(ROUNDS / f"{name}.news.jsonl", at("12-31 00:00")).articles
    dialogue = Channel([reader().read(article, feed="main", announce=False) for article in articles]).dialogue
    verdicts = [case.judge(case.play(dialogue)) for case in read_cases(ROUNDS / f"{name}.1.cases.jsonl")]
    assert verdicts.count("right") >= 0.9 * len(verdicts)
    assert verdicts.count("misleading") <= 0.04 * len(verdicts)


def test_a_birthday_is_no_appointment():
    visit = story("桑田氏が訪問", "誕生日を迎えた松井のもとを、桑田真澄氏が訪れた。")
    assert Channel([visit], "07-01 23:00").say("桑田って監督になるの？").kind == "related"


def test_a_leagues_results_are_its_own_teams_games():
    reply = Channel().say("パリーグの結果教えて")
    assert len(reply.sources) == 3
    assert not any(team in reply.text for team in ("阪神", "巨人", "中日", "広島", "ヤクルト"))


@pytest.mark.parametrize("line", ["阪神勝ったー！", "今も巨人と広島以外は実況荒れへんし別に影響なさそうやけど"])
def test_a_cheer_or_a_long_remark_asks_nothing(line):
    assert Channel().say(line).kind == "chat"


def test_any_news_may_be_asked_for_and_nothing_is_offered_for_a_question_about_other_things():
    assert len(Channel().say("なんかニュースある？").sources) == 3
    assert Channel().say("富士山の高さは？").kind == "none"


def test_a_list_of_names_says_which_game_it_is_of_when_the_question_does_not():
    assert Channel().say("ホームラン打ったの誰？").text.startswith("日本ハム対楽天で本塁打が報じられているのは、")


def test_todays_game_is_called_todays_when_offered_for_another_day():
    assert Channel().say("カープ昨日は？").text.endswith("見つかりませんが、今日、広島は阪神に4-6で敗れました。")


def test_a_total_that_went_up_twice_in_a_game_is_told_to_the_end():
    news = [story("近藤が２発", "ソフトバンクの近藤は初回に１９号先制３ランを放った。五回にも２０号ソロを運んだ。")]
    assert "20号" in Channel(news, "07-01 23:00").say("近藤何号？").text
