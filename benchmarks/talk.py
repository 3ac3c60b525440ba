"""Small talk's quality: BLEU with variety, judged casual lines, and the fit score against people's votes."""

import statistics
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
import torch

from benchmarks.talk_measures import corpus_pairs, describe, distinct_2, read_table
from knowledge.domain.pack import load_pack
from models.talk import ranking
from models.talk.corpus import Pair, read_records
from models.talk.examples import whole_example
from models.talk.talker import Prompt, Talker
from models.talk.text import tidy


class _Turn(msgspec.Struct):
    text: str
    votes: dict[str, int] | None = None


class _Chat(msgspec.Struct):
    utterances: list[_Turn]


class _Thread(msgspec.Struct):
    id: str
    turns: list[str]


def main(data: Path = Path("../shared"), weights: Path | None = None, split: str = "test", show: bool = False) -> None:
    """With --show, print each judged line and its reply as well."""
    torch.set_num_threads(1)
    talker = Talker.load(weights, names=load_pack("npb").names.keys())
    pairs = corpus_pairs(data, split)[:1000]
    references = [pair.reply for pair in pairs]
    print(f"rpc.{split}:", describe(talker.reply([Prompt(pair.prompt, pair.previous) for pair in pairs]), references))
    print(f"  people's replies: distinct-2 {distinct_2(references):.3f}")
    _judged("casual lines", {row["line"]: row["line"] for row in read_table("talk_lines.tsv")}, talker, show)
    _judged("real posts", dict(_real_lines(data)), talker, show)
    _breakdowns(talker, data)


def _real_lines(data: Path) -> Iterator[tuple[str, str]]:
    """Lines by other people: 50 short posts by fans, and 50 lines that users typed to chatbots."""
    threads = [t for t in read_records(data / "data/dialogue/fans.jsonl.gz", _Thread) if len(t.turns[0]) <= 30]
    yield from ((thread.id, thread.turns[0]) for thread in threads[::-1][:50])
    chats = list(read_records(data / "data/dialogue/breakdown.jsonl.gz", _Chat))
    yield from ((f"dbdc3-{at}:3", chats[at].utterances[3].text) for at in range(0, 150, 3))


def _judged(title: str, lines: dict[str, str], talker: Talker, show: bool) -> None:
    """A verdict is kept with a checksum of the reply, so a reply that has changed counts as failed until judged."""
    verdicts = {(row["line"], row["reply"]): row["verdict"] for row in read_table("talk_verdicts.tsv")}
    replies = [talker.reply([Prompt(line)])[0] for line in lines.values()]
    found = [verdicts.get((name, checksum(reply)), "unjudged") for name, reply in zip(lines, replies, strict=True)]
    if show:
        for (name, line), reply, verdict in zip(lines.items(), replies, found, strict=True):
            print(name, checksum(reply), verdict, tidy(line), reply, sep="\t")
    specific, fitting = found.count("specific"), found.count("specific") + found.count("fits")
    counts = {"fit": fitting, "specific": specific, "different": len(set(replies))}
    shares = "  ".join(f"{name} {count / len(lines):.1%}" for name, count in counts.items())
    print(f"{len(lines)} {title} (model-judged): {shares}  unjudged {found.count('unjudged')}")


def checksum(reply: str) -> str:
    return f"{zlib.crc32(reply.encode()):08x}"


@torch.inference_mode()
def _breakdowns(talker: Talker, data: Path) -> None:
    """Score other systems' replies, and compare with the share of people who saw no breakdown."""
    from scipy.stats import mannwhitneyu, spearmanr

    scored = []
    for chat in read_records(data / "data/dialogue/breakdown.jsonl.gz", _Chat):
        for before, heard, said in zip(chat.utterances, chat.utterances[1:], chat.utterances[2:], strict=False):
            example = whole_example(Pair(tidy(before.text), tidy(heard.text), tidy(said.text)))
            if said.votes and example.prompt and example.reply:
                scored.append((ranking.fit(talker.generator.assess(example)), said.votes))
    fine, broken = ([fit for fit, votes in scored if max(votes, key=votes.__getitem__) == mark] for mark in "OX")
    area = mannwhitneyu(fine, broken).statistic / (len(fine) * len(broken))
    rho = spearmanr([fit for fit, _ in scored], [votes["O"] / sum(votes.values()) for _, votes in scored]).statistic
    caught, lost = (statistics.mean(fit < ranking.LEAST_FIT for fit in fits) for fits in (broken, fine))
    print(f"breakdown: {len(scored)} turns  AUC {area:.3f} ({len(fine)} O, {len(broken)} X)  Spearman {rho:.3f}")
    print(f"  the threshold refuses {caught:.0%} of X and {lost:.0%} of O")
