"""The word lists under `data`."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from models.tokens import Token
from models.vectors.words import key_of

DATA = Path(__file__).parent / "data"


@cache
def document(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


@cache
def words(name: str, source: str = "persona") -> frozenset[str]:
    listed = document(source)[name]
    return frozenset(listed.split() if isinstance(listed, str) else listed)


@cache
def endings(name: str) -> tuple[str, ...]:
    return tuple(words(name))


def is_listed(token: Token, name: str, source: str = "persona") -> bool:
    listed = words(name, source)
    return token.surface in listed or key_of(token) in listed


def holds(tokens: Iterable[Token], name: str) -> bool:
    return any(is_listed(token, name) for token in tokens)
