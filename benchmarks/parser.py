"""The analyser beside GiNZA: arguments, treebank accuracy, speed and memory; then its time on hostile input."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from bisect import bisect_right
from pathlib import Path
from typing import Any

from benchmarks.parser_labels import Labelled, label_sets, read_news
from benchmarks.parser_runner import Parsed
from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import load_pack
from models.parsing.treebank import Tree, read_treebank, unit_at

RUNNER = Path(__file__).with_name("parser_runner.py")
_LIGHT_VERBS = ("する", "なる", "ある", "いる")
_NOT_ACTIVE = re.compile("[かがさたなばまらわ](?:れ|せ)")


def main(data: Path = Path("../shared"), ginza: Path | None = None, every_article: bool = True) -> None:
    """`ginza` is the Python of an environment that has ginza and ja_ginza."""
    sets = label_sets(data)
    treebanks = {
        name: [t for t in read_treebank(data / f"data/treebank/{name}.dev.tar.gz") if len(t.phrases) > 1]
        for name in ("wac", "knbc")
    }
    texts = [r["text"] for records in sets.values() for r in records] + [
        t.text for trees in treebanks.values() for t in trees
    ]
    speeds = {}
    for name, python in {"gaiya": Path(sys.executable), "ginza": ginza}.items():
        if python:
            report = _run(python, name, texts)
            speeds[name] = len(texts) / report["seconds"]
            print(
                f"\n{name}: {speeds[name]:,.0f} sentences per CPU second over {len(texts)}, "
                f"{report['megabytes']:.0f} MB, torch imported: {report['torch']}"
            )
            _print_accuracy(data, sets, treebanks, dict(zip(texts, report["parsed"], strict=True)))
    if ginza:
        print(f"\ngaiya is {speeds['gaiya'] / speeds['ginza']:.0f} times as fast")
    _print_robustness(data, every_article)


def _run(python: Path, name: str, texts: list[str]) -> Any:
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    done = subprocess.run(
        [python, "-P", RUNNER, name],
        input=json.dumps(texts),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env=os.environ | threads,
    )
    return json.loads(done.stdout)


def _print_accuracy(
    data: Path, sets: dict[str, list[Labelled]], treebanks: dict[str, list[Tree]], parsed: dict[str, Parsed]
) -> None:
    untuned = [record for name, records in sets.items() if name.startswith("untuned") for record in records]
    for name, records in (sets | {"untuned, all": untuned}).items():
        scores = _score(data, records, [parsed[record["text"]] for record in records])
        print(f"  {name:22}{len(records):4} sentences  arguments F1 {scores['arguments']}  side F1 {scores['side']}")
    for name, trees in treebanks.items():
        print(f"  {name} dev: dependencies {_dependency_accuracy(trees, parsed):.3f}")
    print(f"  wac dev: P-A F1 {_treebank_f1(treebanks['wac'], parsed):.3f}")


def _score(data: Path, labels: list[Labelled], output: list[Parsed]) -> dict[str, str]:
    """F1 by row of qa/score_frames.py."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "labels"), Path(folder, "output")]
        for path, records in zip(paths, (labels, output), strict=True):
            path.write_text("".join(json.dumps(record) + "\n" for record in records))
        printed = subprocess.check_output([sys.executable, "-B", data / "qa/score_frames.py", *paths], text=True)
    return dict(re.findall(r"(\w+) .*f1=(\S+)", printed))


def _dependency_accuracy(trees: list[Tree], parsed: dict[str, Parsed]) -> float:
    """The share of gold bunsetsu whose head's phrase depends on the phrase that holds their gold parent's head."""
    right = total = 0
    for tree in trees:
        phrases = parsed[tree.text]["phrases"]
        found = [bisect_right(phrases, unit.head, key=lambda phrase: phrase[0]) - 1 for unit in tree.phrases]
        for i, unit in enumerate(tree.phrases[:-1]):
            own, parent = found[i], found[unit.parent]
            # Where a parser joins two bunsetsu, it has attached the first to the second.
            right += unit.parent == i + 1 if own == found[i + 1] else phrases[own][2] == parent
            total += 1
    return right / total


def _treebank_f1(trees: list[Tree], parsed: dict[str, Parsed]) -> float:
    """ガ, ヲ and ニ within the sentence, dropped ones too. The treebank marks surface cases, so passives are out."""
    hits = found = wanted = 0
    for tree in trees:
        verbs = {
            i: unit
            for i, unit in enumerate(tree.basics)
            if unit.verb not in ("", *_LIGHT_VERBS) and not _NOT_ACTIVE.search(tree.text, unit.start, unit.end)
        }
        bunsetsu = [unit_at(tree.phrases, unit.head) for unit in tree.basics]
        gold = {(i, case, bunsetsu[filler]) for i, unit in verbs.items() for case, filler in unit.arguments}
        guessed = {
            (i, argument["case"], unit_at(tree.phrases, argument["last"]))
            for frame in parsed[tree.text]["frames"]
            if (i := unit_at(tree.basics, frame["at"])) in verbs
            for argument in frame["args"]
            if argument["case"] in ("ガ", "ヲ", "ニ")
        }
        hits, found, wanted = hits + len(gold & guessed), found + len(guessed), wanted + len(gold)
    return 2 * hits / (found + wanted)


def _print_robustness(data: Path, every_article: bool) -> None:
    analyser = Analyser(load_pack("npb"))
    print("\nCPU seconds for one line with no punctuation, of 10,000 and 100,000 characters")
    for unit in ("阪神が森下の一打で勝ち", "あ", "1", "ア", "(", "森下と", "😀"):
        seconds = [_seconds(analyser, [(unit * size)[:size]]) for size in (10_000, 100_000)]
        print(f"  {seconds[0]:.2f} {seconds[1]:.2f}  {unit}")
    if every_article:
        articles = read_news(data, *sorted(path.name for path in (data / "data/news").iterdir()))
        texts = [f"{article.title}\n{article.body}" for article in articles]
        print(f"{len(texts):,} articles, {sum(map(len, texts)):,} letters: {_seconds(analyser, texts):.0f} CPU seconds")


def _seconds(analyser: Analyser, texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        analyser.analyse(text)
    return time.process_time() - start
