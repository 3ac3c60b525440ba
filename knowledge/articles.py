"""An article as a publisher gave it, before any analysis."""

from datetime import datetime
from zoneinfo import ZoneInfo

import msgspec

JAPAN = ZoneInfo("Asia/Tokyo")


class Article(msgspec.Struct, frozen=True):
    """Plain text with an aware time. `id` is unique within the feed or file that brought it; `source` is the outlet."""

    id: str
    title: str
    body: str
    published: datetime
    url: str | None = None
    source: str | None = None
