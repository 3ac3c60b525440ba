"""What goes into a weighing, and what the network is shown of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowledge.index import Entry, Scope
from knowledge.matching.match import Match
from knowledge.questions.records import Question

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Situation:
    """A question, with the `matches` that the rules found for it, best first, and with its thread.

    `within` are the stories that the rules kept to, if any: the thread's, or the reports of a team's latest game.
    `before` is the thread's last question, `thread` the keys of its stories, and `told` what it has heard of them.
    """

    question: Question
    scope: Scope
    matches: Sequence[Match]
    within: Sequence[Entry]
    before: Question
    thread: Sequence[str]
    told: Collection[str]


@dataclass(frozen=True)
class Evidence:
    """For and against each clause of a shortlist. `promise` is the rough score by which the list was drawn up."""

    shortlist: list[Match]
    promise: Floats  # [clauses]
    of_clues: Floats  # [clauses, clues, features]
    of_clauses: Floats  # [clauses, features]
    question: str = ""
    earlier: str = ""  # The thread's question before it.
