"""How a source is named, in Discord and in the terminal alike."""

from datetime import datetime
from urllib.parse import urlsplit

from knowledge.articles import JAPAN
from workers.dialogue.records import Reply, Source

MAX_OUTLET_CHARS = 30


def credit(source: Source, now: datetime) -> str:
    """Return the outlet and the date, with the year unless it is this one."""
    day = source.published.astimezone(JAPAN)
    year = "" if day.year == now.astimezone(JAPAN).year else f"{day.year}/"
    return f"{(source.outlet or _host(source.url) or '記事')[:MAX_OUTLET_CHARS]} {year}{day.month}/{day.day}"


def show(reply: Reply, now: datetime) -> str:
    """Return a reply with its sources, and with no control character that a terminal would obey."""
    sources = [f"  [{credit(source, now)} {source.url or source.title}]" for source in reply.sources]
    lines = [*reply.text.split("\n"), *sources]
    return "\n".join("".join(c for c in line if c.isprintable() or c == "\u3000") for line in lines)


def _host(url: str | None) -> str | None:
    try:
        return urlsplit(url or "").hostname
    except ValueError:
        return None
