"""Kyoto-format treebanks (WAC and KNBC), as character spans that any tokeniser can be held against."""

import re
import tarfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from models.errors import ModelError
from models.tokens import normalise

_UNIT = re.compile(r"([*+]) (-?\d+)[DPIA]")
_RELATION = re.compile(r'<rel type="(ガ|ヲ|ニ)"(?: mode="\w+")? target="[^"]*" sid="([^"]+)" id="(\d+)"/>')
_OLD_FORMAT = re.compile(r"KNP:\S*2008")
_FUNCTIONAL = frozenset({"助詞", "助動詞", "判定詞", "特殊"})


@dataclass(slots=True)
class Unit:
    """A bunsetsu or a basic phrase. `head` is the offset of the last letter of its content."""

    start: int
    parent: int
    head: int
    end: int = 0
    verb: str = ""
    arguments: list[tuple[str, int]] = field(default_factory=list)


@dataclass(slots=True)
class Tree:
    """A sentence with its bunsetsu, and its basic phrases, whose `arguments` index one another."""

    id: str
    text: str = ""
    phrases: list[Unit] = field(default_factory=list)
    basics: list[Unit] = field(default_factory=list)


def read_treebank(archive: Path) -> Iterator[Tree]:
    """Every sentence in a .tar.gz of .knp files. rhoknp cannot read KNBC's older format, so both are read here."""
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.name.endswith(".knp") and (file := tar.extractfile(member)):
                    yield from _trees(file.read().decode())
    except (tarfile.TarError, UnicodeDecodeError, EOFError) as error:
        raise ModelError(f"{archive} is not an archive of UTF-8 .knp files: {error}.") from None


def _trees(document: str) -> Iterator[Tree]:
    tree, old_format = Tree(""), False
    for line in document.splitlines():
        if line.startswith("# S-ID:"):
            tree, old_format = Tree(line.split()[1].removeprefix("S-ID:")), bool(_OLD_FORMAT.search(line))
        elif line == "EOS":
            yield _renumbered(tree) if old_format else tree
        elif unit := _UNIT.match(line):
            relations = [(case, int(i)) for case, sid, i in _RELATION.findall(line) if sid == tree.id]
            for units in [tree.basics] if unit[1] == "+" else [tree.phrases, tree.basics][: 1 + old_format]:
                units.append(Unit(len(tree.text), int(unit[2]), len(tree.text), arguments=relations))
        elif len(fields := line.split(" ")) > 4:
            _add_word(tree, normalise(fields[0]), fields[2], fields[3])


def _renumbered(tree: Tree) -> Tree:
    """In the 2008 format a `*` line is also the first `+` line, and every parent is a basic phrase."""
    owners = [unit_at(tree.phrases, basic.start) for basic in tree.basics]
    for owner, basic in zip(owners, tree.basics, strict=True):
        tree.phrases[owner].parent = owners[basic.parent] if 0 <= basic.parent < len(owners) else -1
    return tree


def unit_at(units: Sequence[Unit], offset: int) -> int:
    """The index of the unit that holds this letter."""
    return bisect_right(units, offset, key=lambda unit: unit.start) - 1


def _add_word(tree: Tree, surface: str, lemma: str, pos: str) -> None:
    tree.text += surface
    for unit in tree.phrases[-1:] + tree.basics[-1:]:
        if (
            pos not in _FUNCTIONAL
            and not unit.verb
            and (unit.end == 0 or unit.head == unit.end - 1 or unit.head == unit.start)
        ):
            if pos != "動詞" or lemma not in ("する", "できる", "出来る") or unit.end == 0:
                unit.head = len(tree.text) - 1
            if pos == "動詞":
                unit.verb = lemma if unit.head == len(tree.text) - 1 else tree.text[unit.start : unit.head + 1]
        unit.end = len(tree.text)
