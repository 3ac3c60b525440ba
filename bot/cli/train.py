"""`gaiya train`: each stage of rebuilding the shipped weights. See docs/training.md."""

import dataclasses
import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

    from models.talk.training import Trainer

train = typer.Typer(help="Train word vectors, the small-talk generator or the parser.", no_args_is_help=True)

Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed and data give the same result.")]


class Preset(StrEnum):
    chat = "chat"
    paper = "paper"


@train.command()
def vectors(
    texts: Annotated[list[Path], typer.Argument(exists=True, help="Dialogues, articles or sentences.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The word2vec file to write.")],
    epochs: Annotated[int, typer.Option(min=1)] = 10,
    threads: Annotated[int, typer.Option(min=1, help="More are faster, but no longer repeatable.")] = 1,
    seed: Seed = 0,
) -> None:
    """Train skip-gram word2vec."""
    from models.talk.corpus import read_sentences
    from models.vectors.training import train_word2vec

    out.parent.mkdir(parents=True, exist_ok=True)
    with _progress() as progress:
        task = progress.add_task("word2vec", total=epochs)
        sentences = read_sentences(texts)
        train_word2vec(
            sentences, out, epochs=epochs, seed=seed, threads=threads, advance=lambda: progress.advance(task)
        )


@train.command()
def blend(
    word2vec: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `gaiya train vectors`.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The vector table to write.")],
    ratio: Annotated[float, typer.Option(min=0, max=1, help="The hypernyms' share of a concept's vector.")] = 0.4,
    depth: Annotated[int, typer.Option(min=0, max=10, help="How many levels of hypernyms to add.")] = 2,
    wordnet: Annotated[bool, typer.Option(help="Without it, the table is plain word2vec.")] = True,
) -> None:
    """Blend word2vec with WordNet, and compile the result into one table."""
    from models.vectors.table import VectorTable
    from models.vectors.training import blend_table, read_word2vec
    from models.vectors.wordnet import load_taxonomy

    out.parent.mkdir(parents=True, exist_ok=True)
    with _progress() as progress:
        task = progress.add_task("blend", total=1)
        plain = read_word2vec(word2vec)
        table = blend_table(plain, load_taxonomy(), ratio=ratio, depth=depth) if wordnet else VectorTable.compile(plain)
        table.save(out)
        progress.update(task, completed=1, description=f"{len(table.index):,} words")


@train.command()
def generator(
    dialogues: Annotated[list[Path], typer.Argument(exists=True, help="JSON Lines files, or folders of .json files.")],
    table: Annotated[Path, typer.Option(exists=True, dir_okay=False, help="From `gaiya train blend`.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write. A stopped run resumes from it.")],
    preset: Preset = Preset.chat,
    valid: Annotated[Path | None, typer.Option(exists=True, help="Dialogues to print the perplexity on.")] = None,
    start_from: Annotated[Path | None, typer.Option(exists=True, help="A generator's folder, to fine-tune.")] = None,
    epochs: Annotated[float | None, typer.Option(min=0.001, help="[default: the preset's]")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="[default: the preset's]")] = None,
    learning_rate: Annotated[float | None, typer.Option(min=0, max=1, help="[default: the preset's]")] = None,
    seed: Seed = 0,
) -> None:
    """Train the encoder-decoder, on the device that GAIYA_DEVICE allows."""
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # Huge pages spare torch a fault for each 4 kB of logits.
    import torch

    from models.talk.corpus import read_pairs
    from models.talk.examples import chat_examples, paper_examples
    from models.talk.training import PRESETS, Trainer, perplexity
    from models.talk.weights import Weights
    from models.vectors.table import VectorTable
    from workers.device import choose_device
    from workers.settings import load_settings

    given = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate, "seed": seed}
    recipe = dataclasses.replace(PRESETS[preset], **{k: v for k, v in given.items() if v is not None})  # type: ignore[arg-type]
    threads = torch.get_num_threads()
    device, words = choose_device(load_settings().device), VectorTable.load(table)
    torch.set_num_threads(threads)  # A worker keeps to one core; training takes all that OMP_NUM_THREADS allows.
    prepare = chat_examples if preset is Preset.chat else paper_examples
    held_out = list(prepare(read_pairs([valid] if valid else [])))
    with _progress() as progress:
        pairs = read_pairs(dialogues)
        trainer = Trainer(list(prepare(progress.track(pairs, description="reading"))), words, recipe, device)
        if start_from:
            trainer.start_from(Weights.load(start_from))
        _run(trainer, out, progress)
    if held_out:
        typer.echo(f"perplexity {perplexity(trainer.weights, held_out, device):.2f}")


@train.command()
def encoder(
    published: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A download of the encoder.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The file to write.")],
) -> None:
    """Cut the published multilingual encoder down to Japanese."""
    from models.encoder.cutting import cut_down

    out.parent.mkdir(parents=True, exist_ok=True)
    cut_down(published).save(out)


@train.command()
def acts(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="From `gaiya train generator`.")],
    epochs: Annotated[int, typer.Option(min=1)] = 7,
    seed: Seed = 0,
) -> None:
    """Train the act reader on the built-in example lines, and add it to a generator's folder."""
    from knowledge.domain.pack import load_pack
    from models.talk import house
    from models.talk.act_training import ActTrainer
    from models.talk.weights import Weights

    names = load_pack("npb").names.keys()  # Those in the labelled lines.
    trainer = ActTrainer(Weights.load(folder), house.patterns(), house.labelled_lines(), names, seed)
    with _progress() as progress:
        task = progress.add_task("acts", total=1)
        for done in trainer.run(epochs):
            progress.update(task, completed=done)
    trainer.reader.save(folder)


@train.command()
def parser(
    treebanks: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Archives of .knp files.")],
    text: Annotated[list[Path], typer.Option(exists=True, help="Prose to count cases in. Repeatable.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The model file to write.")] = Path("parser.json.gz"),
) -> None:
    """Train the dependency parser. See docs/analyser.md."""
    from models.parsing.training import train_parser
    from models.talk.corpus import read_sentences

    out.parent.mkdir(parents=True, exist_ok=True)
    with _progress() as progress:
        train_parser(treebanks, progress.track(list(read_sentences(text)), description="parser"), out)


def _run(trainer: "Trainer", out: Path, progress: "Progress") -> None:
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = out / "checkpoint.pt"
    if checkpoint.exists():
        trainer.resume(checkpoint)
    task = progress.add_task("training", total=trainer.steps, completed=trainer.step)
    for loss in trainer.run(checkpoint):
        progress.update(task, advance=1, description=f"loss {loss:.2f}")
        if not progress.console.is_terminal and trainer.step % 100 == 0:
            progress.console.print(f"step {trainer.step} of {trainer.steps}, loss {loss:.2f}")
    trainer.weights.save(out)
    checkpoint.unlink(missing_ok=True)


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True))
