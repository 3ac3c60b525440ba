import dataclasses
from itertools import islice

import numpy as np
import pytest
import torch

from models.errors import ModelError
from models.talk.act_training import ActTrainer
from models.talk.acts import ActReader
from models.talk.corpus import Pair
from models.talk.examples import UNKNOWN, chat_examples, paper_examples, whole_example
from models.talk.generator import Context, Generator
from models.talk.search import beam_search, log_likelihoods
from models.talk.talker import Talker
from models.talk.text import hear
from models.talk.training import PRESETS, Trainer, perplexity
from models.talk.weights import Weights
from models.vectors.table import VectorTable

FOODS, ANIMALS = ["餃子", "寿司", "カレー", "ピザ"], ["猫", "犬", "兎", "パンダ"]
PAIRS = 5 * [
    *(Pair("", f"{noun}が好きです", f"{noun}はおいしいですよね。") for noun in FOODS[:3]),
    *(Pair("", f"{noun}が好きです", f"{noun}はかわいいですよね。") for noun in ANIMALS[:3]),
]
TINY = dataclasses.replace(PRESETS["chat"], hidden=32, epochs=60, batch_size=30, learning_rate=0.02)


def table():
    rng = np.random.default_rng(0)
    kinds = rng.normal(size=(2, 16))
    return VectorTable.compile({w: kinds[at // 4] + rng.normal(0, 0.1, 16) for at, w in enumerate(FOODS + ANIMALS)})


def trainer(pairs=PAIRS, **changes):
    return Trainer(list(chat_examples(pairs)), table(), dataclasses.replace(TINY, **changes))


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, run = tmp_path_factory.mktemp("generator"), trainer()
    list(run.run(folder / "checkpoint.pt"))
    run.weights.save(folder)
    return Weights.load(folder)


@pytest.mark.parametrize(("noun", "verdict"), [("ピザ", "おいしい"), ("パンダ", "かわいい")])
def test_a_noun_never_seen_in_training_is_understood_by_its_vector_and_repeated(trained, noun, verdict):
    [candidates] = Generator(trained).propose([Context((), hear(f"{noun}が好きです"))])
    assert max(candidates, key=lambda c: c.likelihood + c.relevance).text == f"{noun}は{verdict}ですよね。"


def test_the_scorer_prefers_the_reply_that_a_line_calls_for(trained):
    generator = Generator(trained)
    tasty, cute = (
        whole_example(Pair("", "寿司が好きです", f"寿司は{word}ですよね。")) for word in ("おいしい", "かわいい")
    )
    assert generator.assess(tasty).relevance > generator.assess(cute).relevance


def test_the_act_reader_learns_from_example_lines_and_is_kept_beside_its_generator(trained, tmp_path):
    with pytest.raises(ModelError, match="gaiya train acts"):
        ActReader.load(tmp_path, Generator(trained))
    run = ActTrainer(trained, {"crave": ["{dish}食べたい"], "lost": ["{item}なくした"]})
    list(run.run(epochs=30))
    run.reader.save(tmp_path)
    samples = run.samples([("ピザ食べたいな", "crave"), ("傘なくしたわ", "lost")])
    chances = ActReader.load(tmp_path, Generator(trained)).chances([sample.evidence for sample in samples])
    assert [max(chance, key=chance.get) for chance in chances] == ["crave", "lost"]


def test_search_scores_are_the_models_likelihoods_whatever_else_is_in_the_batch(trained):
    generator, stances = Generator(trained), torch.tensor([3, 3])
    contexts = [Context((), hear("猫が好き")), Context(hear("こんにちは"), hear("今日は駅前で寿司を食べた"))]
    found = beam_search(trained.network, generator.encode(contexts), stances, torch.tensor([UNKNOWN]), width=4)
    assert {hypothesis.group for hypothesis in found} == {0, 1}
    for group, ids, score in found:
        alone = log_likelihoods(trained.network, generator.encode([contexts[group]]), stances[:1], [ids])
        assert alone == [pytest.approx(score, abs=1e-3)]


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    whole, stopped, resumed = (trainer(epochs=6) for _ in range(3))
    list(whole.run(tmp_path / "unused"))
    list(islice(stopped.run(tmp_path / "unused"), 3))
    stopped.save(tmp_path / "checkpoint.pt")
    resumed.resume(tmp_path / "checkpoint.pt")
    assert len(list(resumed.run(tmp_path / "unused"))) == 3
    torch.testing.assert_close(resumed.weights.network.state_dict(), whole.weights.network.state_dict(), rtol=0, atol=0)


def test_another_runs_checkpoint_is_refused(tmp_path):
    trainer(seed=1).save(tmp_path / "checkpoint.pt")
    with pytest.raises(ModelError, match="other data or options"):
        trainer().resume(tmp_path / "checkpoint.pt")


def test_fine_tuning_keeps_what_was_learned_though_the_vocabulary_changes(trained):
    tuned = trainer(40 * [Pair("", "雨が降った", "傘をどうぞ持ってください。")] + PAIRS)
    examples = list(chat_examples(PAIRS))
    assert perplexity(tuned.weights, examples) > 5
    tuned.start_from(trained)
    assert perplexity(tuned.weights, examples) < 2


def test_the_paper_preset_learns_but_is_not_for_workers(tmp_path):
    examples = list(paper_examples(PAIRS))
    run = Trainer(examples, table(), dataclasses.replace(PRESETS["paper"], hidden=16, epochs=30, learning_rate=0.02))
    before = perplexity(run.weights, examples)
    list(run.run(tmp_path / "checkpoint.pt"))
    assert perplexity(run.weights, examples) < before / 2
    run.weights.save(tmp_path)
    with pytest.raises(ModelError, match="paper preset"):
        Talker.load(tmp_path)
