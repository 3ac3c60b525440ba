"""Opening the store: the operator's Redis or Gaiya's own, in a format that this release can read."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from knowledge.errors import GaiyaError, UnavailableError
from workers.settings import Settings
from workers.store import keys
from workers.store.server import managed_server

FORMAT_VERSION = 1
SOCKET_TIMEOUT_SECONDS = 30  # Longer than any blocking read of ours or of RQ's.


def connect(url: str) -> Redis:
    """Return a client of a Redis that answers and whose data this release understands."""
    try:
        # One retry replaces a connection that a restart has broken. Waiting longer is the caller's decision.
        redis = Redis.from_url(
            url, socket_timeout=SOCKET_TIMEOUT_SECONDS, socket_connect_timeout=3, retry=Retry(NoBackoff(), 1)
        )
    except ValueError:
        raise GaiyaError("Bad setting REDIS_URL: write it as redis://[:password@]host:port/0.") from None
    try:
        redis.set(keys.FORMAT, FORMAT_VERSION, nx=True)
        check_format(int(redis.get(keys.FORMAT) or FORMAT_VERSION), "Redis")
    except RedisError as error:
        raise UnavailableError(
            f"Cannot use Redis ({str(error).rstrip('.')}); check REDIS_URL and the server."
        ) from None
    return redis


def check_format(version: int, place: str) -> None:
    if version > FORMAT_VERSION:
        raise GaiyaError(
            f"{place} holds data format {version}, newer than this Gaiya's {FORMAT_VERSION}; upgrade Gaiya."
        )


@contextmanager
def store_url(settings: Settings) -> Iterator[str]:
    """Yield `REDIS_URL`, or else the URL of the data folder's own server, which runs until the block ends."""
    given = settings.redis_url
    with nullcontext(given.get_secret_value()) if given else managed_server(settings.data_dir) as url:
        yield url


@contextmanager
def open_store(settings: Settings) -> Iterator[Redis]:
    with store_url(settings) as url, connect(url) as redis:
        yield redis
