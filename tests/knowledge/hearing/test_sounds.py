import pytest
from rapidfuzz.distance import Levenshtein

from knowledge.hearing.sounds import features, morae, pronounce


def sound(text):
    return features(tuple(mora for spoken in pronounce(text) for mora in spoken.morae))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("阪神", "半身"),
        ("佐藤", "サトー"),
        ("西武", "セーブ"),
        ("猫は", "ネコワ"),
        ("CS", "シーエス"),
        ("2025", "ニセンニジュウゴ"),
    ],
)
def test_homophones_are_spelled_alike(one, other):
    assert sound(one) == sound(other) != ""


def test_sounds_that_are_easily_confused_are_near():
    edits = [
        Levenshtein.distance(features(morae("ラン")), features(morae(other))) for other in ("ダン", "バン", "パン")
    ]
    assert edits == [1, 2, 3]
