"""What of a document is news for this domain. A dry run and a real one both decide here."""

from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace

from knowledge.articles import JAPAN, Article
from knowledge.feeds.identity import Listing
from knowledge.feeds.items import Document, Item

OnDomain = Callable[[str], bool]


def is_wanted(item: Item, on_domain: OnDomain) -> bool:
    return item.curated or on_domain(f"{item.article.title}\n{item.article.body}")


def as_of(article: Article, now: datetime) -> Article:
    """Nothing was published after it was read, whatever its date says."""
    return (
        replace(article, published=now.astimezone(JAPAN).replace(microsecond=0)) if article.published > now else article
    )


def select(document: Document, on_domain: OnDomain, now: datetime) -> tuple[list[Article], int]:
    """The articles that an empty store would take, and the number of others that are off the domain."""
    items = [item for item, _ in Listing.of(document.items).entries]
    wanted = [as_of(item.article, now) for item in items if is_wanted(item, on_domain)]
    return wanted, len(items) - len(wanted)
