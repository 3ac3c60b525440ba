import pytest

from models.talk.reflection import opinion, question, reflect
from models.talk.text import hear, respell, tidy
from models.tokens import tokenise


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("やったあああ！！！", "やった!"),
        ("うけるｗｗｗ まじで？？", "うける。まじで?"),
        ("<@123> これ見て https://example.com/a", "これ見て"),
        ("**疲れた**(´・ω・`)", "疲れた。"),
        ("雨だ😭傘ない", "雨だ。傘ない"),
        ("ﾗｰﾒﾝ食べた(笑)", "ラーメン食べた。"),
        ("Wi-FiでW杯を見て笑った", "WiFiでW杯を見て笑った"),
    ],
)
def test_what_is_not_language_is_dropped(typed, tidied):
    assert tidy(typed) == tidied


@pytest.mark.parametrize(
    ("casual", "polite"),
    [
        ("餃子食べたわ", "餃子を食べました。"),
        ("時間が取れへんねん", "時間が取れません。"),
        ("宿題終わらん", "宿題終わりません。"),
        ("全然勝てん", "全然勝てません。"),
        ("ええ天気やった", "いい天気でした。"),
        ("ねこが好きー", "猫が好きです!"),
    ],
)
def test_casual_and_polite_lines_read_alike(casual, polite):
    assert [word.key for word in hear(tidy(casual))] == [word.key for word in hear(tidy(polite))]


@pytest.mark.parametrize(
    ("line", "phrases"),
    [
        ("今日高校野球見た", ["高校野球"]),
        ("ケーキ妹に取られた", ["ケーキ", "妹"]),
        ("数学勉強した", ["数学", "勉強"]),
        ("3試合欠場", ["欠場"]),
        ("阪神優勝", ["阪神", "優勝"]),
    ],
)
def test_noun_phrases_are_found_without_particles(line, phrases):
    assert [word.text for word in hear(line) if word.tokens] == phrases


def said_back(kind, line):
    clause = kind(tokenise(respell(tidy(line))), {"巨人"})
    return clause and clause.text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("宝くじ買ってみたんだよね", "宝くじを買ってみた"),
        ("カメレオン飼いたいなあ", "カメレオンを飼いたい"),
        ("製氷機が動かへん", "製氷機が動かない"),
        ("私は小説を読みました。", "小説を読んだ"),
        ("図書館で雑誌を借ります", "図書館で雑誌を借りる"),
        ("肉は買いません", "肉は買わない"),
        ("カーリングが好きです!", "カーリングが好きな"),
        ("娘が家で絵を描いてる", "娘さんが家で絵を描いてる"),
        ("バスを30分も待った", "バスを30分も待った"),
        ("セーターが縮んだ", "セーターが縮んだ"),
        ("植木鉢衝動買いしてもうた", "植木鉢衝動買いしてしまった"),
        ("鍋で指やけどした", "鍋で指火傷した"),
        ("鍵がかかってるっぽい", "鍵がかかってるっぽい"),
        ("今週は宿題が多いんよ", "今週は宿題が多い"),
        ("庭に梅が咲いておりました", "庭に梅が咲いていた"),
        ("階段で転びそうなった", "階段で転びそうになった"),
        ("電気つけっぱで寝てた", "電気つけっぱなしで寝てた"),
        ("弁当の中身が空で草", "弁当の中身が空だった"),
        ("今夜は湯豆腐", "今夜は湯豆腐な"),
        ("虹が出た、きれい", "虹が出た"),
        ("シミが取れねえ", "シミが取れない"),
        ("床屋に行きたくねええ", "床屋に行きたくない"),
        ("温泉行きてえ", "温泉に行きたい"),
        ("後悔しかせん", "後悔しかしない"),
        ("味方おらんくて困ってる", "味方いなくて困ってる"),
        ("靴がドロドロなった", "靴がドロドロになった"),
        ("犬が踊りだした草", "犬が踊りだした"),
        ("先生にお母さんって言った", "先生にお母さんって言った"),
        ("バットにかすりもせん", "バットにかすりもしない"),
        ("夏休み終わるの早すぎん", None),
        ("ポテトなんであんな高いん", None),
        ("焼き芋ってなんであんなに甘いん", None),
        ("急に予定あいた", None),
        ("3対2で終わった", None),
        ("ベンチの雰囲気いいよね", None),
        ("フライ落とすなよ", None),
        ("公園に行こう", None),
        ("俳優が来るらしい", None),
        ("巨人が身売りした", None),
        ("大谷が車を買った", None),
        ("君は学校に通ってる", None),
    ],
)
def test_only_a_plainly_told_clause_about_nobody_real_is_said_back(line, expected):
    assert said_back(reflect, line) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ザクロって食べにくいよね", "ザクロって食べにくいです"),
        ("雨だと道が混みますね", "道が混みます"),
        ("夕日が赤すぎひん?", "夕日が赤すぎます"),
        ("ラッコの寝顔ずるくない?", "ラッコの寝顔がずるいです"),
        ("ワクチンって危ないよね", None),
        ("あの子太すぎひん?", None),
        ("巨人は強いよね", None),
        ("ザクロは酸っぱい", None),
    ],
)
def test_only_a_harmless_opinion_is_seconded(line, expected):
    assert said_back(opinion, line) == expected


def test_a_question_is_said_back_in_plain_form():
    assert said_back(question, "朝はパンを食べますか?") == "朝はパンを食べる"
