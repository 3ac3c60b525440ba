"""Backups of settings, feeds, news and delivery records. They hold no chat text.

A backup is gzipped MessagePack records, each after its length in four bytes: a `Header`, then `Chunk`s. It holds
values, not Redis's own dumps, so that it opens on any version of Redis or Valkey.
"""

import gzip
import os
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import msgspec
from redis import Redis

from knowledge.errors import GaiyaError
from workers.store import keys
from workers.store.connection import FORMAT_VERSION, check_format

CHUNK_ITEMS = 500
MAX_RECORD_BYTES = 2**29


class Header(msgspec.Struct, frozen=True):
    gaiya_format: int


class Chunk(msgspec.Struct, frozen=True):
    """Part of a key's value. `expires_in` is in milliseconds, and negative for never."""

    key: str
    kind: Literal["string", "hash", "set", "zset"]
    items: list[Any]
    expires_in: int


def back_up(redis: Redis, path: Path) -> int:
    """Write a backup, readable by its owner alone, and return how many keys it holds."""
    partial, names = path.with_name(path.name + ".partial"), _durable_keys(redis)
    try:
        with open(partial, "wb", opener=_private) as raw, gzip.open(raw, "wb", compresslevel=3) as file:
            _write(file, Header(FORMAT_VERSION))
            for chunk in (chunk for name in names for chunk in _chunks(redis, name)):
                _write(file, chunk)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return len(names)


def restore(redis: Redis, path: Path) -> int:
    """Replace the durable data with a backup's, and return how many keys it held. A bad file changes nothing."""
    names: set[str] = set()
    try:
        for chunk in _read(path):
            if chunk.key not in names:
                redis.delete(keys.restoring(chunk.key))
                names.add(chunk.key)
            _load(redis, chunk)
        pipeline = redis.pipeline()
        pipeline.unlink(keys.NEWS_LOG, *_durable_keys(redis))
        for name in names:
            pipeline.rename(keys.restoring(name), name)
        pipeline.execute(raise_on_error=False)  # A key may have expired on its way in.
    finally:
        if names:
            redis.unlink(*map(keys.restoring, names))
    return len(names)


def holds_data(redis: Redis) -> bool:
    return bool(redis.exists(keys.STORIES, keys.SERVERS))


def _durable_keys(redis: Redis) -> list[str]:
    """The news log only tells running workers what changed, and a restored store has them load afresh."""
    found = {key.decode() for key in redis.scan_iter("gaiya:*", count=1000)} - {keys.NEWS_LOG}
    return sorted(name for name in found if name.startswith(keys.DURABLE_PREFIXES))


def _chunks(redis: Any, name: str) -> Iterator[Chunk]:
    kind, expires_in = redis.type(name).decode(), redis.pttl(name)
    if kind == "string":
        yield Chunk(name, kind, [redis.get(name)], expires_in)
    elif kind != "none":
        scan = {"hash": redis.hscan_iter, "set": redis.sscan_iter, "zset": redis.zscan_iter}[kind]
        items = scan(name, count=CHUNK_ITEMS)
        while batch := list(islice(items, CHUNK_ITEMS)):
            yield Chunk(name, kind, batch, expires_in)


def _load(redis: Redis, chunk: Chunk) -> None:
    name = keys.restoring(chunk.key)
    match chunk.kind:
        case "string":
            redis.set(name, chunk.items[0])
        case "hash":
            redis.hset(name, mapping=dict(chunk.items))
        case "set":
            redis.sadd(name, *chunk.items)
        case "zset":
            redis.zadd(name, dict(chunk.items))
    if chunk.expires_in > 0:
        redis.pexpire(name, chunk.expires_in)


def _write(file: BufferedIOBase, record: msgspec.Struct) -> None:
    encoded = msgspec.msgpack.encode(record)
    file.write(len(encoded).to_bytes(4) + encoded)


def _read(path: Path) -> Iterator[Chunk]:
    try:
        with gzip.open(path) as file:
            records = _records(file)
            check_format(msgspec.msgpack.decode(next(records, b""), type=Header).gaiya_format, str(path))
            for record in records:
                chunk = msgspec.msgpack.decode(record, type=Chunk)
                if chunk.key.startswith(keys.DURABLE_PREFIXES):
                    yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError):
        raise GaiyaError(f"{path} is not a whole Gaiya backup; nothing was changed.") from None


def _records(file: BufferedIOBase) -> Iterator[bytes]:
    while length := file.read(4):
        yield file.read(min(int.from_bytes(length), MAX_RECORD_BYTES))


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
