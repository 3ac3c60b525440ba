"""How often answers are right and how often they mislead, beside BM25; the paper's table 4; what each stage adds."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks.answers_cases import Case, Verdict, read_cases
from benchmarks.answers_peer import SentenceSearch
from benchmarks.answers_sets import ROUNDS, by_news, case_files, index_of
from knowledge.feeds.sources import read_file
from knowledge.sample import SAMPLE_NEWS, SAMPLE_TIME
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Reply

_STAGES = ("exact", "game", "partial", "words")
_THRESHOLDS = [step / 4 for step in range(41)]


class Trial(NamedTuple):
    case: Case
    reply: Reply
    verdict: Verdict
    peer_score: float
    peer_verdict: Verdict  # If the peer answers.


def main(data: Path = Path("../shared"), show: bool = False) -> None:
    """Score every set of questions but those trained on. `show` prints each reply that is not right."""
    groups = {
        "development": [*case_files(data / "qa"), *case_files(ROUNDS)],
        "validation": case_files(ROUNDS / "validation"),
        "test": case_files(ROUNDS / "test"),
    }
    for group, files in groups.items():
        print(f"\n{group:22}{'n':>5}{'right':>8}{'misleading':>12}{'BM25 right':>12}{'misleading':>12}")
        everything = []
        for name, trials in (pair for news, paths in by_news(files, data) for pair in _run(news, paths)):
            ours, peers = _shares([trial.verdict for trial in trials]), _shares(_peer_verdicts(trials))
            print(f"{name:22}{len(trials):5}{ours[0]:8.1%}{ours[1]:12.1%}{peers[0]:12.1%}{peers[1]:12.1%}")
            everything += trials
        _print_tags(everything)
        _print_stages(everything)
        for trial in (trial for trial in everything if show and trial.verdict != "right"):
            print(trial.verdict, " → ".join(trial.case.turns), trial.reply.text, sep="\t")
    _print_fans(data)


def _run(news: list[Path], files: Sequence[Path]) -> Iterator[tuple[str, list[Trial]]]:
    index = index_of(news)
    articles = [article for path in news for article in read_file(path, datetime.now(UTC)).articles]
    dialogue, peer = Dialogue(index.pack, index), SentenceSearch(articles)
    for path in files:
        trials = [_trial(case, dialogue, peer) for case in read_cases(path)]
        name = path.name.partition(".cases")[0]
        for suffix, is_long in (("", False), (", long", True)):
            if own := [trial for trial in trials if (trial.case.tag == "long") == is_long]:
                yield name + suffix, own


def _trial(case: Case, dialogue: Dialogue, peer: SentenceSearch) -> Trial:
    reply, (score, article, sentence) = case.play(dialogue), peer.best(case.turns, case.at)
    return Trial(case, reply, case.judge(reply), score, case.judge_text("answer", sentence, [article.id]))


def _peer_verdicts(trials: Sequence[Trial]) -> list[Verdict]:
    """The peer gets the threshold that suits these very questions best, and declining counts as small talk too."""

    def verdict(trial: Trial, threshold: float) -> Verdict:
        declined: Verdict = "missed" if trial.case.expect == "answer" else "right"
        return trial.peer_verdict if trial.peer_score >= threshold else declined

    runs = ([verdict(trial, threshold) for trial in trials] for threshold in _THRESHOLDS)
    return max(runs, key=lambda verdicts: (verdicts.count("right"), -verdicts.count("misleading")))


def _shares(verdicts: Sequence[Verdict]) -> tuple[float, float]:
    return verdicts.count("right") / len(verdicts), verdicts.count("misleading") / len(verdicts)


def _print_tags(trials: Sequence[Trial]) -> None:
    by_tag = defaultdict(list)
    for trial in trials:
        by_tag[trial.case.tag].append(trial.verdict)
    print(f"\n{'kind of question':22}{'n':>5}{'right':>8}{'misleading':>12}")
    for tag, verdicts in [*sorted(by_tag.items()), ("all", [trial.verdict for trial in trials])]:
        print(f"{tag:22}{len(verdicts):5}{_shares(verdicts)[0]:8.1%}{_shares(verdicts)[1]:12.1%}")


def _print_stages(trials: Sequence[Trial]) -> None:
    """Table 4 of the paper, over the questions that the news answers. The last column adds the stages up."""
    answerable = [trial for trial in trials if trial.case.expect == "answer"]
    counts = Counter((_stage(trial.reply), trial.verdict == "right") for trial in answerable)
    print(f"\n{'stage':22}{'right':>7}{'wrong':>7}{'right so far':>14}")
    for number, stage in enumerate(_STAGES, 1):
        so_far = sum(counts[earlier, True] for earlier in _STAGES[:number]) / len(answerable)
        print(f"{stage:22}{counts[stage, True]:7}{counts[stage, False]:7}{so_far:14.1%}")
    print(f"{'no information':22}{'':7}{counts['', False]:7}")


def _print_fans(data: Path) -> None:
    """Real posts from a fans' board, few of them questions about the news. Each must get a reply."""
    index = index_of([SAMPLE_NEWS])
    dialogue = Dialogue(index.pack, index)
    with gzip.open(data / "data/dialogue/fans.jsonl.gz") as lines:
        threads = [msgspec.json.decode(line)["turns"] for line in lines]
    kinds = Counter(Case(SAMPLE_TIME, tuple(turns)).play(dialogue).kind for turns in threads)
    print(f"\n{len(threads)} fans' threads:", ", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))


def _stage(reply: Reply) -> str:
    return "" if reply.kind != "answer" else reply.stage or "partial"
