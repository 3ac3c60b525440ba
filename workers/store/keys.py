"""The name of every Redis key that Gaiya writes. RQ names its own, under `rq:`."""

FORMAT = "gaiya:format"  # String: the version of the layout below.

# News. A story is an analysed article; its key joins its feed and its id.
STORIES = "gaiya:news:stories"  # Hash: story key -> the encoded story.
NEWS_LOG = "gaiya:news:log"  # Stream of changes to the stories, which each turn worker replays into its index.
STORY_TIMES = "gaiya:news:ingested"  # Sorted set: story key, by the time it was first ingested.

# Feeds.
FEEDS = "gaiya:feeds"  # Hash: feed -> its encoded state.
FEEDS_DUE = "gaiya:feeds:due"  # Sorted set: feed, by the time of its next poll.
OPERATOR_FEEDS = "gaiya:feeds:operator"  # Set: the feeds that serve every server.


def feed_stories(feed: str) -> str:
    """The stories that a feed brought and that are still stored."""
    return f"gaiya:feeds:stories:{feed}"


def feed_seen(feed: str) -> str:
    """Marks of everything that a feed ever brought. They outlive its stories, so that none comes back as new."""
    return f"gaiya:feeds:seen:{feed}"


def feed_servers(feed: str) -> str:
    """Set: the servers that added a feed."""
    return f"gaiya:feeds:servers:{feed}"


def server_feeds(server: str) -> str:
    """Set: the feeds that a server added."""
    return f"gaiya:feeds:of:{server}"


def lease(name: str) -> str:
    """String that expires: who is doing the work called `name`, which only one process may do at a time."""
    return f"gaiya:lease:{name}"
