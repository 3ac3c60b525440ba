import json

import pytest

from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import load_pack
from knowledge.domain.rosters import read_rosters
from knowledge.errors import GaiyaError


@pytest.fixture
def extended(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "extra.toml").write_bytes(text.encode(encoding))
        return load_pack("npb", tmp_path / "extra.toml")

    return load


def test_npb_has_twelve_teams_with_pitchers_and_fielders(npb):
    classes = {(player.team, player.role) for player in npb.players if player.active}
    assert classes == {(team.id, role) for team in npb.teams for role in ("pitcher", "fielder")}
    assert len(classes) == 24


@pytest.mark.parametrize("name", ["佐藤輝明", "佐藤 輝明", "佐藤輝", "サトテル", "ｻﾄﾃﾙ"])
def test_a_player_by_any_written_name(npb, name):
    assert [player.id for player in npb.named(name)] == ["tigers/佐藤輝明"]


def test_a_rosters_own_kanji_is_found_by_the_common_one(npb):
    assert npb.named("山崎康晃") == npb.named("山﨑康晃") != ()


@pytest.mark.parametrize("kana", ["さとうてるあき", "サトーテルアキ", "サトウ テルアキ"])
def test_a_player_by_sound(npb, kana):
    assert [player.id for player in npb.sounding(kana)] == ["tigers/佐藤輝明"]


def test_synonyms_and_opposites(npb):
    assert npb.sense("放つ") == npb.sense("打つ")
    assert npb.sense("下す") == npb.sense("破る") == npb.sense("勝つ") == npb.opposite("敗れる")
    assert npb.opposite("下す") == npb.sense("敗れる")
    assert npb.sense("応える") != npb.sense("答える")


def test_an_operator_adds_names_that_the_analyser_then_knows(extended):
    pack = extended("""
        teams = [{ id = "tigers", aliases = ["タテジマ"] }]
        players = [{ name = "鳴尾 浜太", team = "tigers", role = "pitcher", nicknames = ["ナルハマ"] }]
    """)
    (sentence,) = Analyser(pack).analyse("タテジマのナルハマが完封")
    assert [entity.ids for entity in sentence.entities[:2]] == [("tigers",), ("tigers/鳴尾浜太",)]
    assert "虎" in pack.team("tigers").aliases


def test_a_known_name_with_a_new_team_is_a_transfer(extended):
    (player,) = extended('players = [{ name = "近本光司", team = "giants" }]').named("近本")
    assert (player.team, player.reading, player.role) == ("giants", "チカモト コウジ", "fielder")


def test_a_word_named_again_moves_to_its_new_sense(extended):
    pack = extended('senses = { "運ぶ" = { words = ["捉える"] } }')
    assert (pack.sense("捉える"), pack.sense("運ぶ"), pack.sense("放つ")) == ("運ぶ", "運ぶ", "打つ")


def test_a_file_saved_on_windows_reads_the_same(extended):
    text = '[nicknames]\n"近本　光司" = [" ＣＨＩＫＡ "]\n'
    assert extended(text.replace("\n", "\r\n"), "utf-8-sig").named("CHIKA") == extended(text).named("近本") != ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("teams = [", "extra.toml"),
        ("player = []", "unknown field `player`"),
        ('players = [{ name = "誰 某", team = "tiger" }]', "'tiger' is none of"),
        ('players = [{ name = "" }]', "name"),
        ('teams = [{ id = "hayate" }]', "needs a name"),
        ('quantities = { record = ["#(勝"] }', "not a regular expression"),
        ('nicknames = { "近元光司" = ["チカ"] }', "近元光司"),
    ],
)
def test_a_mistake_is_named(extended, text, cause):
    with pytest.raises(GaiyaError, match=cause):
        extended(text)


def test_another_encoding_is_named(extended):
    with pytest.raises(GaiyaError, match="not UTF-8"):
        extended('[nicknames]\n"近本光司" = ["チカ"]', "cp932")


def test_an_unknown_pack_lists_the_bundled_ones():
    with pytest.raises(GaiyaError, match="npb, soccer"):
        load_pack("cricket")


def test_rosters_keep_each_player_once_with_his_last_team(npb, tmp_path):
    rows = [
        {"name": "山田 一", "team": "阪神", "season": 2026, "is_pitcher": True, "reading": "ヤマダ ハジメ"},
        {"name": "山田 一", "team": "巨人", "season": 2025, "is_pitcher": True},
        {"name": "川田 二", "team": "巨人", "season": 2025, "is_pitcher": False},
        {"name": "海田 三", "team": "ハヤテ", "season": 2026, "is_pitcher": False},
    ]
    (tmp_path / "roster.jsonl").write_text("\n".join(map(json.dumps, rows)))
    players = read_rosters([tmp_path / "roster.jsonl"], npb.teams)
    assert [(player.id, player.active) for player in players] == [("tigers/山田一", True), ("giants/川田二", False)]
