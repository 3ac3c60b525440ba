"""Rebuild the learned parts of answering: which lines ask about the news, which clause answers, and which words."""

from pathlib import Path

import msgspec
from safetensors.numpy import save_file

from benchmarks.answers_cases import read_cases
from benchmarks.answers_fit_finder import fit_finder, new_finder
from benchmarks.answers_fit_intent import everyday_cases, fit_intent, intent_examples
from benchmarks.answers_fit_network import Trial, fit_network, trials_of, unseen_chances
from benchmarks.answers_sets import ROUNDS, by_news, case_files, index_of
from knowledge.questions import intent
from knowledge.sample import SAMPLE_NEWS
from knowledge.weighing import network


def main(data: Path = Path("../shared"), members: int = 5, finder_epochs: int = 0) -> None:
    """Train on the questions of the `training` folder, and overwrite the shipped weights.

    The finder is trained only if it is given epochs. It reads plain text, so new features do not outdate it.
    """
    trials: list[Trial] = []
    examples = list(intent_examples(index_of([SAMPLE_NEWS]), everyday_cases(data)))
    for news, files in by_news(case_files(ROUNDS / "training"), data):
        index, cases = index_of(news), [case for path in files for case in read_cases(path)]
        trials += trials_of(index, cases)
        examples += intent_examples(index, cases)
        print(f"{news[0].name}: {len(cases)} cases", flush=True)
    intent.WEIGHTS.write_bytes(msgspec.json.encode(fit_intent(examples)))
    save_file(fit_network([trial.lesson for trial in trials], members), network.WEIGHTS)
    print(f"The intent has learned from {len(examples)} lines, and the network from {len(trials)} shortlists.")
    if finder_epochs:
        fit_finder(finder := new_finder(), trials, unseen_chances(trials), finder_epochs)
        finder.save()
