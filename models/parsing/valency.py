"""Which cases a predicate takes, as counted in plain text."""

from typing import NamedTuple


class Valency(NamedTuple):
    """`agentive` predicates mostly have a person or a team as subject; `subject` says which, if the domain knows."""

    transitive: bool = False
    dative: bool = False
    agentive: bool = True
    subject: str = ""


NO_CASES = Valency(agentive=False)
