import subprocess
import sys

import numpy as np
import pytest

from knowledge.index import NewsIndex
from knowledge.matching.match import Match
from knowledge.rereading import rereader
from knowledge.rereading.pairs import FIRST_OF_WINDOW
from knowledge.rereading.windows import windows_of
from knowledge.weighing import weigher
from knowledge.weighing.network import Network
from knowledge.weighing.records import Evidence
from tests.news import Channel, at, reader, story

BODY = (
    "楽天の瀬戸口は今年の春から、毎朝ゴムひもを使った練習を続けている。"
    "ゴムひもは仙台市内のホームセンターで見つけた。値段は３８０円。"
    "練習を勧めたのは小林コーチだったが、本人も手応えを感じている。"
)


def shortlist(body=BODY):
    """A match for each clause of the body."""
    index = NewsIndex(reader().analyser.pack)
    index.add(story("瀬戸口の新しい練習", body))
    [entry] = index.scope(None, at("07-02 00:00")).newest("", 1)
    return [Match(entry, i, (i,)) for i, fact in enumerate(entry.account.facts) if not fact.is_headline]


def reread(question, chances_by_word):
    """The new chance of each clause that has one of these words."""
    matches = [match for match in shortlist() if any(word in match.clause.text for word in chances_by_word)]
    none = np.zeros(0, np.float32)
    chances = rereader.reread(Evidence(matches, none, none, none, question), list(chances_by_word.values()))
    return dict(zip(chances_by_word, chances, strict=True))


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("ゴムひもいくらしたの?", "380円"),
        ("ゴムひもどこで買ったの?", "ホームセンター"),
        ("誰のアドバイスなの?", "小林"),
    ],
)
def test_reading_tells_apart_sentences_that_the_weighing_could_not(question, word):
    chances = reread(question, {"ホームセンター": 0.3, "380円": 0.3, "小林": 0.3})
    assert chances[word] > 0.5
    assert sum(chances.values()) < 1


def test_reading_doubts_sentences_that_lack_the_answer():
    assert sum(reread("瀬戸口の背番号は何番?", {"ホームセンター": 0.3, "小林": 0.3}).values()) < 0.4


def test_a_sure_verdict_is_left_alone():
    assert reread("ゴムひもいくらしたの?", {"ホームセンター": 0.99, "380円": 0.005})["ホームセンター"] == 0.99


def test_reading_stops_at_a_sentence_that_settles_it(monkeypatch):
    read, logits = [], rereader.finder().logits
    monkeypatch.setattr(rereader.finder(), "logits", lambda pair: read.append(pair) or logits(pair))
    assert reread("ゴムひもいくらしたの?", {"ホームセンター": 0.2, "380円": 0.55, "小林": 0.2})["380円"] > 0.75
    assert len(read) == 1


def test_an_unlikely_sentence_is_read_only_if_the_answer_is_thought_to_be_there():
    question = "ゴムひもいくらしたの?"
    assert reread(question, {"毎朝": 0.3, "ホームセンター": 0.3, "380円": 0.04, "小林": 0.3})["380円"] > 0.3
    assert reread(question, {"ホームセンター": 0.2, "380円": 0.04, "小林": 0.2})["380円"] < 0.1


@pytest.mark.parametrize(("chance", "is_reread"), [(0.15, False), (0.3, True)])
def test_a_routine_question_about_a_game_is_not_reread_for_faint_chances(monkeypatch, chance, is_reread):
    asked = []
    monkeypatch.setattr(Network, "chances", lambda _, clues, clauses: [chance] * len(clauses))
    monkeypatch.setattr(weigher, "reread", lambda _, chances: asked.append(chances) or chances)
    body = "ロッテは1日、西武に2-5で敗れた。ロッテは先発の種市が6回を115球、5安打4失点だった。"
    Channel([story("ロッテが西武に敗れる", body)], "07-01 23:00").say("種市は誰に一発食らったん？")
    assert bool(asked) == is_reread


def test_the_clauses_of_a_sentence_are_read_together_and_a_short_one_with_what_precedes_it():
    matches = shortlist()
    windows = {window.text[:2]: window for window in windows_of(matches, [0.1] * len(matches))}
    assert windows["練習"].chance == pytest.approx(0.2)
    assert windows["値段"].context.endswith("ホームセンターで見つけた。")


def test_a_letter_is_traced_back_to_its_clause():
    matches = shortlist()[-2:]
    [window] = windows_of(matches, [0.5, 0.1])
    assert [window.clause_at(window.text.index(word)) for word in ("小林", "手応え")] == [m.fact for m in matches]


def test_only_the_window_can_be_pointed_at_however_long_the_texts_are():
    [window] = windows_of(shortlist("あ" * 3000 + "。")[:1], [0.5])
    pair = rereader.finder().pair("誰" * 300, "何" * 300, window)
    assert len(pair.ids) < 300
    assert all(hint >= FIRST_OF_WINDOW for hint, span in zip(pair.hints, pair.spans, strict=True) if span)


def test_the_dialogue_does_not_import_pytorch_before_it_has_a_doubt():
    code = "import sys, workers.dialogue.policy; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
