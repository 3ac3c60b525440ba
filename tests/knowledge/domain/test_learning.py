from datetime import UTC, datetime
from itertools import permutations

import msgspec
import pytest
from typer.testing import CliRunner

from bot.cli.domain import domain
from knowledge.articles import Article
from knowledge.domain import synonyms
from knowledge.domain.analyser import Analyser
from knowledge.domain.learning import learn_pack
from knowledge.domain.pack import load_pack
from knowledge.domain.synonyms import Thesaurus
from knowledge.errors import GaiyaError

CLUBS = {
    "浦和レッズ": "山田太郎",
    "鹿島アントラーズ": "鈴木健一",
    "柏レイソル": "高橋直樹",
    "清水エスパルス": "伊藤浩二",
}
CONCEPTS = {"下す": {"beat"}, "破る": {"beat"}, "敗れる": {"lose"}, "シュート": {"beat"}}
THESAURUS = Thesaurus(lambda w: CONCEPTS.get(w, set()), lambda w: {"lose"} if w == "下す" else set(), lambda a, b: 0.9)


def articles(pairs):
    return [Article(str(i), title, body, datetime(2026, 7, 1, tzinfo=UTC)) for i, (title, body) in enumerate(pairs)]


MATCHES = articles(
    (
        f"{home}対{away}",
        f"{home}が2-1で{away}を{verb}。{home}の{CLUBS[home]}が右足でシュートした。{away}が2-1で敗れた。",
    )
    for verb in ("下した", "破った")
    for home, away in permutations(CLUBS, 2)
)
OTHERS = articles((f"予算案{i}", f"政府が{i}日に予算を発表した。首相が法案を説明した。") for i in range(1, 31))


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "football"
    learn_pack(folder, MATCHES, OTHERS, feeds=["https://example.com/feed"], thesaurus=THESAURUS)
    return load_pack(str(folder))


def test_names_are_found_without_labels(learned):
    assert (learned.name, learned.feeds) == ("football", ("https://example.com/feed",))
    assert {team.name for team in learned.teams} == set(CLUBS)
    assert {(player.team, player.full_name) for player in learned.players} == set(CLUBS.items())


def test_shared_arguments_must_confirm_a_synonym(learned):
    assert learned.sense("破る") == learned.sense("下す") != learned.sense("シュート")
    assert learned.opposite("破る") == "敗れる"


def test_the_learned_pack_judges_new_text(learned):
    analyser = Analyser(learned)
    (match,), (budget,) = (
        analyser.analyse("柏レイソルの高橋がシュートした。"),
        analyser.analyse("首相が予算を説明した。"),
    )
    assert (match.frames[0].important, budget.frames[0].important) == (True, False)
    assert (analyser.is_on_domain(match.text), analyser.is_on_domain(budget.text)) == (True, False)


def test_learning_again_keeps_what_a_person_wrote(tmp_path):
    written = 'name = "mine"\n[words]\nrole = ["FW"]\n'
    (tmp_path / "pack.toml").write_text(written)
    learn_pack(tmp_path, MATCHES, OTHERS)
    assert (tmp_path / "pack.toml").read_text() == written
    assert "FW" in load_pack(str(tmp_path)).words["role"]


@pytest.mark.parametrize("ours", [MATCHES[:3], articles([("", "...")] * 20)])
def test_too_little_to_learn_from_writes_nothing(tmp_path, ours):
    with pytest.raises(GaiyaError, match="articles"):
        learn_pack(tmp_path / "pack", ours, OTHERS)
    assert not (tmp_path / "pack").exists()


def test_the_commands_learn_a_pack_and_list_its_patterns(tmp_path, monkeypatch):
    monkeypatch.setattr(synonyms, "load_thesaurus", lambda vectors: THESAURUS)
    for name, news in (("ours.jsonl", MATCHES), ("others.jsonl", OTHERS)):
        (tmp_path / name).write_bytes(msgspec.json.Encoder().encode_lines(news))
    learning = CliRunner().invoke(domain, ["learn", "ours.jsonl", "--background", "others.jsonl", "--out", "football"])
    assert "4 teams, 4 players" in learning.stdout
    assert "(person) ガ シュート" in CliRunner().invoke(domain, ["patterns", "football", "--classes"]).stdout
    assert "(ガ) (ヲ) (デ) 下す" in CliRunner().invoke(domain, ["patterns", "football"]).stdout
