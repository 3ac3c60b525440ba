"""The name of every Redis key that Gaiya writes. RQ names its own, under `rq:`."""

FORMAT = "gaiya:format"  # String: the version of the layout below.

# News. A story is an analysed article; its key joins its feed and its id.
STORIES = "gaiya:news:stories"  # Hash: story key -> the encoded story.
NEWS_LOG = "gaiya:news:log"  # Stream of changes to the stories, which each turn worker replays into its index.
STORY_TIMES = "gaiya:news:ingested"  # Sorted set: story key, by the time it was first ingested.

# Feeds.
FEEDS = "gaiya:feeds"  # Hash: feed -> its encoded state.
FEEDS_DUE = "gaiya:feeds:due"  # Sorted set: feed, by the time of its next poll.
RETIRED_FEEDS = "gaiya:feeds:retired"  # Sorted set: feed that nobody follows, by the time its stories are deleted.
OPERATOR_FEEDS = "gaiya:feeds:operator"  # Set: the feeds that serve every server.

# The queue of turns. It holds ids alone: chat text is under `turn`, and nowhere else.
WAITING = "gaiya:queue:waiting"  # Sorted set: turn with no reply yet, by the time it was received.
TICKETS = "gaiya:queue:tickets"  # Hash: waiting turn -> its channel, server, rank and tries.
LOAD = "gaiya:queue:load"  # Hash: server -> how many of its turns are waiting.
READY = "gaiya:queue:ready"  # Sorted set: channel that a worker may take, by the rank of its next turn.
HELD = "gaiya:queue:held"  # Sorted set: channel whose next turn a worker has, by the time its claim lapses.

# Servers and their channels.
SERVERS = "gaiya:servers"  # Hash: server -> the bot account that is a member of it.
IDLE_DUE = "gaiya:idle:due"  # Sorted set: channel, by the time it may next be offered news.

# Operations.
PARTS = "gaiya:parts"  # Hash: running process -> its last sign of life.
TOTALS = "gaiya:metrics:totals"  # Hash: counts of outcomes and latencies since the store was made.
COMMANDS = "gaiya:commands"  # Hash: application -> digest of the slash commands last sent to Discord.

# What a backup keeps: settings, feeds, news and delivery records, and no chat text.
DURABLE_PREFIXES = ("gaiya:news:", "gaiya:feeds", "gaiya:servers", "gaiya:idle:")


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


def turn(turn_id: str) -> str:
    """Hash that expires: a turn, its reply, its outcome, and whether sending it was ever tried."""
    return f"gaiya:turn:{turn_id}"


def pending(channel: str) -> str:
    """List: a channel's waiting turns, oldest first."""
    return f"gaiya:queue:pending:{channel}"


def history(channel: str) -> str:
    """List that expires: a channel's latest turns, oldest first."""
    return f"gaiya:history:channel:{channel}"


def user_turns(user: str) -> str:
    """Sorted set that expires: a user's turns, by time, so that they can be forgotten."""
    return f"gaiya:history:user:{user}"


def server_histories(server: str) -> str:
    """Sorted set that expires: `parent/channel` for each history in a server, by time, for the same reason."""
    return f"gaiya:history:server:{server}"


def sent(message: str) -> str:
    """String that expires: the turn that a message belongs to, where their ids differ, as with the bot's reply."""
    return f"gaiya:history:sent:{message}"


def outbox(reader: str) -> str:
    """Stream: the turns whose replies one reader (Discord, or one terminal) has yet to show."""
    return f"gaiya:outbox:{reader}"


def channel_settings(server: str) -> str:
    """Hash: channel -> what the server's admins chose for it."""
    return f"gaiya:servers:channels:{server}"


def reports(server: str) -> str:
    """Sorted set: links to the replies that members reported, by time."""
    return f"gaiya:servers:reports:{server}"


def idle_state(channel: str) -> str:
    """Hash: when a channel last spoke, what it was posted, and why."""
    return f"gaiya:idle:state:{channel}"


def told(channel: str) -> str:
    """Sorted set that expires: the events that a channel has been told, by time."""
    return f"gaiya:idle:told:{channel}"


def minute(number: int) -> str:
    """Hash that expires: counts of outcomes and latencies in one minute since the epoch."""
    return f"gaiya:metrics:minute:{number}"


def restoring(key: str) -> str:
    """Where a key is built from a backup, so that the real one is replaced whole or not at all."""
    return f"gaiya:restoring:{key}"
