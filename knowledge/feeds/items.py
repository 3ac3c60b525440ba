"""What reading a feed or a file yields, before anything is merged or stored."""

from dataclasses import dataclass, field

from knowledge.articles import Article


@dataclass(frozen=True)
class Item:
    """An article as one document lists it. Its id is only a proposal: publishers repeat and change theirs."""

    article: Article
    guid: str = ""
    dated: bool = True  # False if the time is only when it was read.
    teaser: bool = False  # The page may hold more than this text.
    curated: bool = False  # A JSON Lines record: the operator vouches for its id, time and subject.


@dataclass(frozen=True)
class Document:
    """One feed or file. Each problem is a line that names the item or line that it is about."""

    title: str = ""
    items: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    sponsored: int = 0
