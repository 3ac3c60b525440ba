"""The word lists of grammar.toml, by name."""

import tomllib
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))

QUANTITIES: dict[str, list[str]] = _TABLES["quantities"]
WORDS: dict[str, list[str]] = _TABLES["words"]
COMPOUND_PARTICLES: dict[str, str] = _TABLES["particles"]
CASES: dict[str, str] = _TABLES["cases"] | COMPOUND_PARTICLES
QUESTION_WORDS: dict[str, str] = {word: wh for wh, words in _TABLES["questions"].items() for word in words}

TIME_NOUNS = frozenset(_TABLES["nouns"]["time"])
STAGE_NOUNS = frozenset(_TABLES["nouns"]["stage"])
MANNER_NOUNS = frozenset(_TABLES["nouns"]["manner"])
PIVOT_NOUNS = frozenset(_TABLES["nouns"]["pivot"])
CONTENT_NOUNS = frozenset(_TABLES["nouns"]["content"])
SCENE_NOUNS = frozenset(_TABLES["nouns"]["scene"])
PEOPLE_SUFFIXES = frozenset(_TABLES["nouns"]["people"])
BODY_SUFFIXES = frozenset(_TABLES["nouns"]["bodies"])
PLAN_NOUNS = frozenset(_TABLES["nouns"]["plan"])
DENIALS = frozenset(_TABLES["nouns"]["denial"])
FUTURE_NOUNS = frozenset(_TABLES["nouns"]["future"])
FREQUENCY_UNITS = tuple(_TABLES["nouns"]["frequency"])

AFTER_NAMES = frozenset(_TABLES["names"]["after"])
AFTER_PLACES = frozenset(_TABLES["names"]["places"])
NOT_TEAMS = frozenset(_TABLES["names"]["not_teams"])
CROWDS = frozenset(_TABLES["names"]["crowds"])
WEAK_TITLES = frozenset(_TABLES["names"]["weak_titles"])
BEFORE_TITLES = frozenset(_TABLES["names"]["epithets"])

AUXILIARY_VERBS = frozenset(_TABLES["verbs"]["auxiliary"])
SECOND_VERBS = frozenset(_TABLES["verbs"]["second"])
EITHER_VERBS = frozenset(_TABLES["verbs"]["either"])
GIVING_VERBS = frozenset(_TABLES["verbs"]["giving"])
CLAUSE_ENDINGS: list[str] = _TABLES["verbs"]["endings"]
INTENDING_VERBS = frozenset(_TABLES["verbs"]["intending"])
