"""Web addresses in the forms that are fetched, shown and compared."""

import re
import unicodedata
from urllib.parse import urljoin

from yarl import URL

from knowledge.feeds import limits
from knowledge.feeds.errors import FeedError

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|yclid|mc_[ce]id|cx_\w+|ref|from|source|rss|fm)(=|$)", re.IGNORECASE)
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")


def web_url(text: str, base: str = "") -> URL | None:
    """`text` as an absolute http(s) address, or None if it is anything else."""
    try:
        url = URL(urljoin(base, text.strip()))
        usable = text.strip() and url.scheme in ("http", "https") and url.host and " " not in url.host
    except ValueError:
        return None
    return url if usable and len(str(url)) <= limits.URL_LENGTH else None


def feed_url(typed: str) -> str:
    """The one spelling of an address as a person types or pastes it, so that a feed added twice is one feed."""
    text = typed.strip().strip("<>")  # Discord users wrap links in <> to hide the preview.
    if not text[:4].isascii():
        text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"(?i)^feed:(//)?", "", text)
    url = web_url(f"https://{text}" if _BARE_HOST.match(text) else text)
    if url is None:
        raise FeedError("bad_url")
    return str(url.with_path(url.raw_path, encoded=True, keep_query=True))


def admin_url(typed: str) -> str:
    """As `feed_url`, for an address that a server's other admins will see."""
    url = feed_url(typed)
    if without_credentials(url) != url:
        raise FeedError("credentials")
    return url


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/?#]*@", "", url, count=1)


def article_url(text: str, base: str = "") -> str | None:
    """A link fit to show under an answer: absolute, with no tracking parameters and no password."""
    if (url := web_url(text, base)) is None:
        return None
    query = "&".join(part for part in url.raw_query_string.split("&") if part and not _TRACKING.match(part))
    address = str(url.with_user(None).with_query(None).with_fragment(None))
    return address + (f"?{query}" if query else "") + (f"#{url.raw_fragment}" if url.raw_fragment else "")


def canonical(link: str) -> str:
    """What two spellings of one page share. The fragment stays: live pages tell their items apart by it."""
    if (url := web_url(link)) is None:
        return link
    query = sorted(part for part in url.raw_query_string.split("&") if part and not _TRACKING.match(part))
    host = (url.raw_host or "").removeprefix("www.")
    return f"{host}{url.path.rstrip('/')}?{'&'.join(query)}#{url.fragment}"
