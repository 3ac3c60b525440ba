"""Finding a new domain's teams, players and words in its articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from knowledge.domain.pack import Player, Team
from models.parsing.predicates import is_verbal
from models.parsing.records import Sentence, Word
from models.parsing.words import tag

Texts = Sequence[list[Sentence]]
# P(domain | term).
Typical = Callable[[str], float]

_NAME_PART = re.compile("[ァ-ー]{2,}|[A-Z]+")
_ACRONYM = re.compile("[A-Z]{1,4}|.")
_SMALL_NUMBER = re.compile(r"(?<![A-Za-z\d])\d\d?(?!\d)")
_VERSUS = ("対", "vs", "VS")
_AFTER_TEAMS = (*_VERSUS, "戦", "代表", "と対戦", "との試合", "との対戦", "に移籍", "へ移籍", "に所属")
_CASE = re.compile("[がはをに](?!よ)")
_ONE_SCRIPT = re.compile("[ァ-ー]+|[一-鿿]+")


def _recurring(texts: Texts, find: Callable[[Sentence], Iterable[str]], articles: int) -> Counter[str]:
    """What `find` gives in at least so many articles."""
    counts = Counter(found for text in texts for found in sorted({f for sentence in text for f in find(sentence)}))
    return Counter({found: count for found, count in counts.most_common() if count >= articles})


def _names(sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    """Each run of words that looks like the name of a body (浦和レッズ), with the word before it and the text after."""
    words, i = sentence.words, 0
    while i < len(words):
        end = i
        while end < len(words) and _is_name_part(words[end]) and (end == i or words[end].start == words[end - 1].end):
            end += 1
        if any(word.subpos == "固有名詞" or word.detail == "unknown" for word in words[i:end]):
            start, stop = words[i].start, words[end - 1].end
            yield words[i - 1].surface if i else "", sentence.text[start:stop], sentence.text[stop:]
        i = max(end, i + 1)


def _is_name_part(word: Word) -> bool:
    return word.detail in ("place", "organisation") or (word.pos == "名詞" and bool(_NAME_PART.fullmatch(word.surface)))


def _opponents(sentence: Sentence) -> Iterator[str]:
    """Names in the places where teams stand: X戦, X対Y, X代表, and the subject or object beside a score."""
    scored = any(entity.kind == "score" for entity in sentence.entities)
    people = set(_people(sentence))
    for before, name, rest in _names(sentence):
        beside_score = scored and _CASE.match(rest) and name not in people
        if beside_score or before in _VERSUS or rest.startswith(_AFTER_TEAMS):
            yield name


def find_teams(texts: Texts) -> tuple[Team, ...]:
    """Names that often stand as an opponent. Outlets and competitions are named as often, but seldom so."""
    named = _recurring(texts, lambda sentence: (name for _, name, _ in _names(sentence)), 2)
    full = {name: _full_name(name, named) for name in named if not _ACRONYM.fullmatch(name)}
    opposed = _recurring(texts, lambda sentence: (full[name] for name in _opponents(sentence) if name in full), 2)
    teams = [name for name, count in opposed.items() if count >= named[name] / 8]
    # サッカー日本 is only 日本 with a word before it.
    teams = [team for team in teams if not any(team.endswith(t) and named[t] > 3 * named[team] for t in teams)]
    return tuple(Team(team, team, tuple(short for short in full if full[short] == team != short)) for team in teams)


def _full_name(name: str, named: Counter[str]) -> str:
    """浦和 is 浦和レッズ, but 大阪 has two clubs and 日本 is far commoner than any name that holds it."""
    longer = [other for other in named if other != name and name in (other[: len(name)], other[-len(name) :])]
    if not longer or len(name) < 2 or not _ONE_SCRIPT.fullmatch(name) or named[longer[0]] < named[name] / 3:
        return name
    rivals = [other for other in longer if longer[0] not in other]
    return name if rivals and named[longer[0]] < 2 * named[rivals[0]] else longer[0]


def _people(sentence: Sentence) -> Iterator[str]:
    return (entity.text for entity in sentence.entities if entity.kind == "person")


def find_players(texts: Texts, typical: Typical) -> tuple[Player, ...]:
    """People whom the domain names in full more than once, each with the team most often written before the name."""
    teams: dict[str, Counter[str]] = defaultdict(Counter)
    for entity in (entity for text in texts for sentence in text for entity in sentence.entities if entity.team):
        teams[entity.text][entity.team] += 1
    names = [name for name in _recurring(texts, _people, 2) if typical(name) > 0.3]
    players = [_player(name, max(teams[name], key=teams[name].__getitem__, default="")) for name in names]
    return tuple(player for player in players if " " in player.name or player.short)


def _player(name: str, team: str) -> Player:
    if "・" in name:
        return Player(name, team, short=name.rpartition("・")[2])
    surname, *given = tag(name)
    if not given or surname.detail != "姓" or len(name) < 3:
        return Player(name, team)
    return Player(
        f"{surname.surface} {name[surname.end :]}", team, f"{surname.reading} {''.join(w.reading for w in given)}"
    )


def find_words(texts: Texts, typical: Typical) -> dict[str, tuple[str, ...]]:
    """Roles are what comes before names (FW), and plays are the domain's own verbal nouns (ゴール)."""

    def roles(sentence: Sentence) -> Iterator[str]:
        words = [word for word in sentence.words if word.surface != "・"]
        return (
            a.surface
            for a, b in pairwise(words)
            if b.detail == "person" and a.pos == "名詞" and a.detail in ("一般", "unknown")
        )

    def plays(sentence: Sentence) -> Iterator[str]:
        return (word.surface for word in sentence.words if is_verbal(word) and word.detail not in ("title", "group"))

    often = max(3, len(texts) // 80)
    return {
        kind: tuple(word for word in _recurring(texts, find, often) if typical(word) > 0.5)
        for kind, find in (("role", roles), ("play", plays))
    }


def find_quantities(texts: Texts, typical: Typical) -> dict[str, tuple[str, ...]]:
    """What the domain counts: 2ゴール."""

    def units(sentence: Sentence) -> Iterator[str]:
        counted = {count.end() for count in _SMALL_NUMBER.finditer(sentence.text)}
        return (word.surface for word in sentence.words if word.start in counted and is_verbal(word))

    return {"record": tuple(f"#{unit}目?" for unit in _recurring(texts, units, 3) if typical(unit) > 0.3)}


def find_subjects(texts: Texts) -> dict[str, tuple[str, ...]]:
    """The predicates whose stated subject is nearly always a person, or nearly always a team."""
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for frame in (frame for text in texts for sentence in text for frame in sentence.frames if frame.form != "state"):
        kinds[frame.predicate].update(a.entity.kind for a in frame.filling("ガ") if a.entity and not a.carried)
    return {
        kind: tuple(word for word, seen in kinds.items() if seen[kind] >= max(4, 0.8 * seen.total()))
        for kind in ("person", "team")
    }
