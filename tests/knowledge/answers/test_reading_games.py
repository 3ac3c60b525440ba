from datetime import date

import pytest

from tests.news import account


@pytest.mark.parametrize(
    ("title", "body", "game"),
    [
        ("神３―２中（１日）", "", ("tigers", "dragons", (3, 2))),
        ("記事", "＜ＤｅＮＡ４－７ｘ広島＞◇１日◇横浜", ("carp", "baystars", (7, 4))),
        ("楽天４－１日本ハム　伊藤は２軍再調整へ", "", ("eagles", "fighters", (4, 1))),
        ("乱調の伊藤が二軍降格", "楽天４－１日本ハム", ("eagles", "fighters", (4, 1))),
        ("楽天４－１日本ハム", "", ("eagles", "fighters", (4, 1))),
        ("記事", "楽天は１日、郡山でロッテに０―５で敗れた。", ("marines", "eagles", (5, 0))),
        ("記事", "千葉ロッテを９対１で下した日本ハムが首位に立った。", ("fighters", "marines", (9, 1))),
        (
            "ヤクルトが逆転勝ち",
            "ヤクルトが４―３で勝った。１―３の八回に追い付いた。巨人は４失策。",
            ("swallows", "giants", (4, 3)),
        ),
        (
            "中日・金丸が完封",
            "中日の金丸が１日の巨人戦で完封した。打線は七回の１点を守り切り、１―０で勝った。",
            ("dragons", "giants", (1, 0)),
        ),
        ("記事", "ロッテは三星を５－３で下した。", ("marines", "三星", (5, 3))),
        ("【阪神】佐藤輝が３安打　倉敷で中日下す", "", ("tigers", "dragons", None)),
        ("ＤｅＮＡ、勝又のＶ打で広島に４―３", "", ("baystars", "carp", (4, 3))),
        ("阪神が連敗ストップ", "", ("tigers", "", None)),
        ("オリックス九里が４勝目", "", ("buffaloes", "", None)),
        ("巨人・戸郷が楽天戦で白星　チームは７―０で快勝", "", ("giants", "eagles", (7, 0))),
        ("阪神・村上、広島に今季初黒星", "", ("carp", "tigers", None)),
        ("中日、阪神の７連勝を阻止", "", ("dragons", "tigers", None)),
        ("ロッテ、日本ハムの連勝止めた", "", ("marines", "fighters", None)),
        ("中日５―０でヤクルト３タテ", "", ("dragons", "swallows", (5, 0))),
        ("広島、痛恨の黒星で借金１０", "", ("", "carp", None)),
        ("オリックス・マチャドがサヨナラ被弾", "", ("", "buffaloes", None)),
        ("ソフトバンク大関が１安打完封", "", ("hawks", "", None)),
        ("オリックスと楽天は引き分け", "", ("eagles", "buffaloes", None)),
        ("【広島】森下が４回３失点", "８回には益田が２点を追加され、３―８で敗れた。", ("", "carp", (8, 3))),
        ("楽天の４番が４安打", "主砲に引っ張られた打線は１２安打を集め、８―０で大勝した。", ("eagles", "", (8, 0))),
    ],
)
def test_a_game_is_found_in_each_style(title, body, game):
    assert [(found.winner, found.loser, found.score) for found in account(title, body).games] == [game]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("阪神、５連勝なるか", ""),
        ("山本由伸が８回無失点で７勝目", ""),
        ("阪神・近本が右中間を破る二塁打", ""),
        ("阪神・才木、８勝目へ意欲", ""),
        ("阪神３―２中日（５回終了）", ""),
        ("【２軍】阪神９―２ソフトバンク", ""),
        ("高校野球　横浜が６対４で勝利", ""),
        ("記事", "日本は台湾を１４－３で下した。松坂大輔投手（西武）が先発した。"),
        ("記事", "西武はリーグ戦を制した場合、初戦を大宮で行う。"),
    ],
)
def test_what_is_no_result_of_a_first_team_is_no_game(title, body):
    assert account(title, body).games == ()


def test_a_team_that_is_only_mentioned_is_not_taken_for_the_opponent():
    body = "中日が６－５で勝って初優勝を決め、ロッテに次ぐ王者となった。"
    assert account("中日がアジア王者", body).games[0].teams == ("dragons",)


@pytest.mark.parametrize(
    ("body", "published", "day"),
    [
        ("阪神は３０日、中日を３―２で下した。", "07-01 12:00", date(2026, 6, 30)),
        ("阪神が中日を３―２で下した。", "07-01 05:00", date(2026, 6, 30)),
        ("阪神が中日を３―２で下した。", "07-01 00:00", date(2026, 7, 1)),
        ("２日前と同じ光景だった。阪神が中日を３―２で下した。", "07-01 22:00", date(2026, 7, 1)),
        ("中６日の才木が好投し、阪神が中日を３―２で下した。", "07-08 22:00", date(2026, 7, 8)),
        ("１日で２発の森下が打ち、阪神が中日を３―２で下した。", "07-08 22:00", date(2026, 7, 8)),
        ("阪神が２８日の巨人戦以来の勝利で、中日を３―２で下した。", "07-01 22:00", date(2026, 7, 1)),
    ],
)
def test_the_articles_day_is_not_always_the_games(body, published, day):
    assert account("阪神が勝利", body, published).games[0].day == day


@pytest.mark.parametrize(
    "body",
    [
        "阪神はこの日、甲子園に巨人を迎えた。５対１のスコアで阪神が勝利した。",
        "１日に行われた巨人×阪神の一戦は、阪神が５―１で勝った。",
        "阪神の才木が１日の巨人戦で７回１失点。５―１で７勝目を挙げた。",
    ],
)
def test_the_opponent_and_the_score_may_be_told_apart_from_the_result(body):
    [game] = account("阪神が快勝", body).games
    assert (game.winner, game.loser, game.score) == ("tigers", "giants", (5, 1))
