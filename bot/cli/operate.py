"""The operator's commands: `status`, `doctor`, `invite`, `jobs`, `backup`, `restore` and `alive`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from knowledge.errors import GaiyaError

if TYPE_CHECKING:
    from redis import Redis
    from rq.job import Job

WATCH_SECONDS = 2.0

jobs = typer.Typer(help="List, retry or clear failed jobs.", no_args_is_help=True)
JobIds = Annotated[list[str] | None, typer.Argument(help="Job ids; all failed jobs if none is given.")]


def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep updating.")] = False,
) -> None:
    """Show queues, workers, traffic, feeds and failed jobs."""
    import msgspec

    from bot.ops.tables import print_status
    from workers.clock import system_clock
    from workers.status import read_status

    with _store() as redis:
        while True:
            now = read_status(redis, system_clock())
            if as_json:
                print(msgspec.json.encode(now).decode(), flush=True)
            else:
                print_status(now, clear=watch)
            if not watch:
                return
            time.sleep(WATCH_SECONDS)


def doctor() -> None:
    """Check settings, Redis, weights, device, workers, feeds and token, and say how to mend each."""
    from bot.ops.doctor import examine

    healthy = True
    for finding in examine():
        print(f"{finding.verdict:4}  {finding.subject:8}  {finding.text}", flush=True)
        healthy &= finding.verdict != "FAIL"
    raise typer.Exit(0 if healthy else 1)


def invite(
    application_id: Annotated[int | None, typer.Argument(help="Found from DISCORD_TOKEN if not given.")] = None,
) -> None:
    """Print the link that invites the bot to a server, with the least permissions."""
    import asyncio

    import discord

    from bot.gateway.places import LEAST_PERMISSIONS
    from bot.gateway.service import identify
    from workers.settings import load_settings

    application = application_id or asyncio.run(identify(load_settings().require_token()))
    print(discord.utils.oauth_url(application, permissions=LEAST_PERMISSIONS))


def backup(file: Path) -> None:
    """Save settings, feeds, news and delivery records. Chat is never saved."""
    from workers.store.backup import back_up

    with _store() as redis:
        print(f"Saved {back_up(redis, file)} keys to {file}.", file=sys.stderr)


def restore(
    file: Path, replace: Annotated[bool, typer.Option("--replace", help="Overwrite what the store holds.")] = False
) -> None:
    """Load a backup into a stopped Gaiya."""
    from workers.clock import system_clock
    from workers.store import backup as backups
    from workers.store.presence import Presence

    with _store() as redis:
        if any(part.is_alive(system_clock()) for part in Presence(redis).parts()):
            raise GaiyaError("Gaiya is running on this store; stop it first.")
        if backups.holds_data(redis) and not replace:
            raise GaiyaError("This store already holds news or servers; back it up, then pass --replace.")
        print(f"Restored {backups.restore(redis, file)} keys from {file}.", file=sys.stderr)


def alive(role: Annotated[str, typer.Argument(help="bot, turns, feeds or voice.")]) -> None:
    """Exit with 0 if that part is alive on this host: a container's health check."""
    from workers.clock import system_clock
    from workers.store.presence import Presence

    with _store() as redis:
        if not any(part.role == role and part.is_alive(system_clock()) for part in Presence(redis).local_parts()):
            sys.exit(f"gaiya: No {role} part is alive on this host.")


@jobs.command("list")
def list_jobs() -> None:
    """Print each failed job: id, queue, name, time and error."""
    from workers.status import describe_failure

    with _store() as redis:
        for failure in map(describe_failure, _failed(redis, None)):
            print(failure.id, failure.queue, failure.name, failure.at, failure.error, sep="\t")


@jobs.command()
def retry(ids: JobIds = None) -> None:
    """Put failed jobs back on their queues."""
    with _store() as redis:
        print(f"Retrying {len([job.requeue() for job in _failed(redis, ids)])} jobs.", file=sys.stderr)


@jobs.command()
def clear(ids: JobIds = None) -> None:
    """Delete failed jobs."""
    with _store() as redis:
        failed = _failed(redis, ids)
        for job in failed:
            job.delete()
        print(f"Cleared {len(failed)} jobs.", file=sys.stderr)


def _failed(redis: "Redis", ids: list[str] | None) -> list["Job"]:
    from workers.queues import Queues

    failed = {job.id: job for job in Queues(redis).failures()}
    if unknown := [job_id for job_id in ids or () if job_id not in failed]:
        raise GaiyaError(f"No failed job has the id {unknown[0]}; see `gaiya jobs list`.")
    return [failed[job_id] for job_id in ids or failed]


@contextmanager
def _store() -> Iterator["Redis"]:
    from workers.settings import load_settings
    from workers.store.connection import open_store

    with open_store(load_settings()) as redis:
        yield redis
