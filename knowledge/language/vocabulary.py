"""The word lists of words.toml and of a pack's dialogue.toml, and the terms that they stand for.

A term is a string that a report and a question can share. Its first character tells its kind:

    =homer  a concept        #homer  a number of it      ~starter  a hint of it
    @tigers a team           ?who    a cue               &近本    a person's name

`!homer` is a concept that a clause negates. Anything else is a word, a surname or a number.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import TypeVar

import msgspec

from knowledge.domain.pack import Pack
from knowledge.errors import GaiyaError
from models.tokens import normalise

_Shape = TypeVar("_Shape")
_UNMARKED_CUES = ("someone", "not_the_day", "sent_down")  # Looked for at one place only, so they hide no other word.
_COMMON_WORDS = Path(__file__).with_name("words.toml")


class Concept(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of `[concepts]`; words.toml describes the fields."""

    words: str = ""
    counts: str = ""
    wider: str = msgspec.field(default="", name="is")
    denies: str = ""
    hint: str = ""
    unless: str = ""
    gap: str = ""
    role: str = ""
    units: str = ""
    personal: str = ""
    suffered: str = ""
    last: str = ""
    soft: bool = False
    broad: bool = False

    def __post_init__(self) -> None:
        try:
            re.compile(self.hint)
        except re.error as error:
            raise ValueError(f"the hint is no regular expression ({error})") from None


class _Tables(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    roles: tuple[str, ...] = ()
    cues: dict[str, str] = {}
    days: dict[str, int] = {}
    spellings: dict[str, str] = {}
    nicknames: dict[str, str] = {}
    endings: dict[str, str] = {}
    concepts: dict[str, Concept] = {}


class Vocabulary:
    """The common words and the pack's own, merged."""

    def __init__(self, pack: Pack) -> None:
        files = [read_tables(path, _Tables) for path in (_COMMON_WORDS, pack.folder / "dialogue.toml") if path.exists()]
        self.days = {word: offset for file in files for word, offset in file.days.items()}
        self.spellings = {word: plain for file in files for word, plain in file.spellings.items()}
        self.nicknames = {word: name for file in files for word, name in file.nicknames.items()}
        self.endings = {word: rest for file in files for word, rest in file.endings.items()}
        self.cues: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self.labels: dict[str, tuple[str, ...]] = defaultdict(tuple)  # Each listed phrase with its terms.
        self.concepts: dict[str, Concept] = {}
        for file in files:
            self._learn(file)
        self.cues, self.labels = dict(self.cues), dict(self.labels)
        self._lineages = {term: self._climb(term) for term in self.concepts}
        stated = [role for file in files for role in file.roles]
        self.roles = list(dict.fromkeys(stated + [concept.role for concept in self.concepts.values() if concept.role]))
        self._deniers: dict[str, list[str]] = defaultdict(list)
        for term, concept in self.concepts.items():
            for name in concept.denies.split():
                self._deniers[f"={name}"].append(term)
        self._meanings: dict[tuple[str, ...], tuple[frozenset[str], str]] = {}
        self.numbered_spellings = [(word, plain) for word, plain in self.spellings.items() if plain[:1].isdigit()]
        self.kinds_of_news = [term for term, concept in self.concepts.items() if "news" in concept.wider.split()]
        self._own = {f"={name}" for file in files[1:] for name in file.concepts}
        self.order = {term: number for number, term in enumerate(self.concepts)}
        self.hints = [
            (
                f"~{term[1:]}" if concept.unless else term,
                re.compile(concept.hint),
                {f"={name}" for name in concept.unless.split()},
            )
            for term, concept in self.concepts.items()
            if concept.hint
        ]

    def lineage(self, term: str) -> tuple[str, ...]:
        """A term, and after a concept all the wider ones."""
        return self._lineages.get(term, (term,))

    def is_a(self, term: str, wider: str) -> bool:
        return wider in self.lineage(term)

    def is_of_domain(self, term: str) -> bool:
        """本塁打 and 勝つ are, and 引っ越す is a word of everyday life."""
        concept = f"={term[1:]}"
        return term[0] in "=#" and (
            concept in self._own or not {"=game", "=outcome", "=title", "=award"}.isdisjoint(self.lineage(concept))
        )

    def role(self, term: str) -> str:
        """The class of player that a concept belongs to, if only one does it."""
        return next((self.concepts[t].role for t in self._lineages.get(term, ()) if self.concepts[t].role), "")

    def meaning(self, terms: tuple[str, ...]) -> tuple[frozenset[str], str]:
        """A phrase's concepts with all wider ones, and their role. A number of something is also that thing."""
        if terms not in self._meanings:
            own = [f"={term[1:]}" for term in terms if term[0] in "=#"]
            roles = (self.role(f"={term[1:]}") for term in terms if term[0] != "?")
            concepts = {term for term in terms if term[0] != "?"}.union(*map(self.lineage, own))
            self._meanings[terms] = frozenset(concepts), next(filter(None, roles), "")
        return self._meanings[terms]

    def deniers(self, term: str) -> tuple[str, ...]:
        """The concepts that rule this one out: 無安打 for 本塁打."""
        return tuple(denier for wider in self.lineage(term) for denier in self._deniers.get(wider, ()))

    def word_for(self, term: str) -> str:
        """A concept's first word, by which a reply may call it."""
        return next(iter(self.concepts[term].words.split()), "") if term in self.concepts else ""

    def _learn(self, file: _Tables) -> None:
        for name, words in file.cues.items():
            self.cues[name] += tuple(words.split())
            self._label("" if name in _UNMARKED_CUES else words, f"?{name}")
        for name, concept in file.concepts.items():
            self.concepts[f"={name}"] = _joined(self.concepts.get(f"={name}"), concept)
            self._label(concept.words, f"={name}")
            self._label(concept.counts, f"#{name}")

    def _label(self, phrases: str, term: str) -> None:
        for phrase in phrases.split():
            self.labels[phrase] += (term,)

    def _climb(self, term: str) -> tuple[str, ...]:
        found = [term]
        for concept in found:
            if concept not in self.concepts:
                raise GaiyaError(f"dialogue.toml: `is` names the concept {concept[1:]!r}, which nothing defines.")
            found += [f"={name}" for name in self.concepts[concept].wider.split() if f"={name}" not in found]
        return tuple(found)


def read_words(path: Path) -> str:
    """A file of words, in the letters in which they are looked for."""
    try:
        return normalise(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise GaiyaError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def read_tables(path: Path, tables: type[_Shape]) -> _Shape:
    """A TOML file of words."""
    try:
        return msgspec.toml.decode(read_words(path), type=tables)
    except msgspec.DecodeError as error:
        raise GaiyaError(f"{path}: {error}.") from None


def _joined(old: Concept | None, new: Concept) -> Concept:
    if old is None:
        return new
    lists = {name: f"{getattr(old, name)} {getattr(new, name)}" for name in ("words", "counts", "wider", "denies")}
    stated = {name: getattr(new, name) or getattr(old, name) for name in Concept.__struct_fields__}
    return msgspec.structs.replace(old, **stated | lists)
