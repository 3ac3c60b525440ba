import numpy as np
import pytest
import torch

from benchmarks.answers_fit_network import Lesson, fit_network
from knowledge.weighing.network import Network, logits, shapes

CLUE_FEATURES, CLAUSE_FEATURES = 3, 2


def lesson(random, clauses=4, clues=2):
    """The right clause, if there is one, is that in which every clue is met."""
    of_clues = random.random((clauses, clues, CLUE_FEATURES))
    of_clues[..., 0], right = 0, random.integers(clauses + 1)
    of_clues[right : right + 1, :, 0] = 1
    features = of_clues.astype(np.float16), random.random((clauses, CLAUSE_FEATURES)).astype(np.float16)
    return Lesson(*features, [at == right for at in range(clauses + 1)])


def test_what_is_trained_on_pytorch_answers_on_numpy_and_declines_when_no_clause_is_right():
    random = np.random.default_rng(0)
    network = Network(fit_network([lesson(random, 2 + n % 4, 1 + n % 3) for n in range(400)], members=2))
    for unseen in (lesson(random) for _ in range(20)):
        chances = network.chances(unseen.of_clues.astype(np.float32), unseen.of_clauses.astype(np.float32))
        assert [*chances, 1 - sum(chances)][unseen.right.index(True)] > 0.8


def test_padding_changes_no_score():
    torch.manual_seed(0)
    weights = {}
    for name, (inputs, outputs) in shapes(CLUE_FEATURES, CLAUSE_FEATURES).items():
        weights |= {f"{name}.weight": torch.randn(inputs, outputs) / 4, f"{name}.bias": torch.randn(1, outputs)}
    of_clues, of_clauses = torch.rand(1, 5, 3, CLUE_FEATURES), torch.rand(1, 5, CLAUSE_FEATURES)
    masks = torch.tensor([1.0, 1, 0]).view(1, 1, 3, 1), torch.tensor([1.0, 1, 1, 0, 0]).view(1, 5, 1)

    padded = logits(torch, weights, (of_clues, of_clauses), masks)[0].softmax(0)
    plain = logits(torch, weights, (of_clues[:, :3, :2], of_clauses[:, :3]), (masks[0][:, :, :2], masks[1][:, :3]))

    assert padded[[0, 1, 2, 5]].tolist() == pytest.approx(plain[0].softmax(0).tolist(), abs=1e-5)
