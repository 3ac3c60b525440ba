import pytest

from models.talk.reflection import reflect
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
        ("数学勉強した", ["数学", "勉強"]),
        ("3試合欠場", ["欠場"]),
        ("阪神優勝", ["阪神", "優勝"]),
    ],
)
def test_noun_phrases_are_found_without_particles(line, phrases):
    assert [word.text for word in hear(line) if word.tokens] == phrases


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("さっき宝くじ買ってみたんだよね", ("宝くじ買ってみた", "past")),
        ("来年はカメレオン飼いたいなあ", ("カメレオン飼いたい", "wish")),
        ("製氷機が動かへん", ("製氷機が動かない", "negative")),
        ("私は小説を読みました。", ("小説を読んだ", "past")),
        ("図書館で雑誌を借ります", ("図書館で雑誌を借りる", "present")),
        ("肉は買いません", ("肉は買わない", "negative")),
        ("カーリングが好きです!", ("カーリングが好きな", "present")),
        ("ベンチの雰囲気いいよね", None),
        ("フライ落とすなよ", None),
        ("公園に行こう", None),
        ("体温が37度台だった", None),
        ("俳優が来るらしい", None),
        ("巨人が身売りした", None),
        ("大谷が車を買った", None),
        ("君は学校に通ってる", None),
        ("プールで1キロ泳いだ", None),
        ("ビール飲んだ", None),
    ],
)
def test_only_a_plainly_told_clause_about_nobody_real_is_said_back(line, expected):
    assert reflect(tokenise(respell(tidy(line))), {"巨人"}) == expected
