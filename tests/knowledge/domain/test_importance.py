from collections import Counter
from math import log, sqrt

import numpy as np
import pytest

from knowledge.domain.measures import NaiveBayes, TfIdf, class_sums, dirichlet_concentration, geometric_mean, looked_up
from knowledge.domain.patterns import Pattern


def test_tf_idf_follows_equations_1_to_3():
    score = TfIdf(Counter(打つ=6, 言う=4), Counter(打つ=2, 言う=4), documents=4, vocabulary=5)
    tf = (6 + score.alpha) / (10 + 5 * score.alpha)
    assert score("打つ") == pytest.approx(tf * log((4 + score.beta) / (2 + score.beta)))
    assert score("言う") == 0


def test_naive_bayes_follows_equations_4_and_5():
    score = NaiveBayes(Counter(打つ=9, 言う=1), Counter(打つ=1, 言う=29))
    assert score.x == 0.25
    assert score("打つ") == pytest.approx((9 + 0.25 * score.gamma) / (10 + score.gamma))
    assert score("unseen") == pytest.approx(0.25)


def test_smoothing_recovers_the_prior_that_made_the_counts():
    random = np.random.default_rng(0)
    counts = random.multinomial(20_000, random.dirichlet([0.3] * 2000))
    assert dirichlet_concentration(+Counter(dict(enumerate(counts))), 2000) == pytest.approx(0.3, rel=0.15)
    inside = random.binomial(20, random.beta(0.25 * 4, 0.75 * 4, 2000))
    bayes = NaiveBayes(Counter(dict(enumerate(inside))), Counter(dict(enumerate(20 - inside))))
    assert bayes.gamma == pytest.approx(4, rel=0.15)


def test_a_class_sums_its_members_and_an_unseen_pattern_backs_off():
    seen = Counter(Pattern(name, "(person)", "ガ", "打つ") for name in ("金本", "阿部"))
    words = {"打つ": 0.9, "走る": 0.4, "金本": 0.4, "阿部": 0.1, "(person)": 0.1}.__getitem__
    sums = class_sums(seen, geometric_mean(words, words))
    hits, runs = (Pattern("新人", "(person)", "ガ", verb) for verb in ("打つ", "走る"))
    assert looked_up(sums)(hits) == pytest.approx(sqrt(0.36) + sqrt(0.09))
    assert looked_up(sums)(runs) == 0
    assert looked_up(sums, geometric_mean(words, words, classes=True))(runs) == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("text", "predicate", "important"),
    [
        ("森下が八回に本塁打を放った。", "放つ", True),
        ("大山が1軍に復帰した。", "復帰", True),
        ("球団が記者会見を開いた。", "開く", False),
        ("会社は新しい商品を販売する。", "販売", False),
    ],
)
def test_play_matters_and_business_does_not(frame, text, predicate, important):
    assert frame(text, predicate).important is important


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("【巨人】竹丸がプロ初安打！　中前へ運ぶ", True),
        ("佐藤輝明が結婚を発表", True),
        ("西武・源田が離脱", True),
        ("サッカー日本代表がW杯予選でオーストラリアに2-0で勝利。後半にゴールを決めた。", False),
        ("本田圭佑がW杯でゴール、サッカー日本代表が勝利", False),
        ("政府が来年度予算案を閣議決定", False),
        ("", False),
    ],
)
def test_only_baseball_is_on_domain(analyser, text, expected):
    assert analyser.is_on_domain(text) is expected
