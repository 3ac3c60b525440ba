"""What the admin commands say: settings, diagnoses and reasons, as lines in the admin's language."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import discord

from bot.gateway.markup import plain, timestamp
from bot.gateway.names import Names
from bot.gateway.phrases import language, say
from bot.gateway.places import lacking, permissions_in
from knowledge.feeds.errors import Failure
from knowledge.feeds.schedule import FeedState
from workers.dialogue.records import Reply
from workers.idle import IdleState, reason_to_wait
from workers.records import ChannelSettings, Entry
from workers.status import Status
from workers.store.idle import REFUSED


def settings(asker: discord.Interaction, chosen: ChannelSettings, names: Names) -> list[str]:
    def switch(on: bool) -> str:
        return say(asker, "on" if on else "off")

    quiet = f"{chosen.quiet_from}:00–{chosen.quiet_until}:00" if chosen.quiet_from != chosen.quiet_until else None
    idle = say(asker, "idle_on", minutes=chosen.idle_minutes, cap=chosen.daily_cap, quiet=quiet or say(asker, "none"))
    text = say(
        asker,
        "settings",
        mode=say(asker, f"mode_{chosen.mode}"),
        teams=_teams(asker, chosen, names),
        idle=idle if chosen.idle else switch(False),
        small_talk=switch(chosen.small_talk),
        spoilers=switch(chosen.spoilers),
    )
    return text.splitlines()


def channel_row(asker: discord.Interaction, channel: str, chosen: ChannelSettings, names: Names) -> str:
    idle, mode = say(asker, "on" if chosen.wants_news else "off"), say(asker, f"mode_{chosen.mode}")
    return say(asker, "channel_row", channel=channel, mode=mode, teams=_teams(asker, chosen, names), idle=idle)


def feed_row(asker: discord.Interaction, feed: FeedState) -> str:
    success = timestamp(feed.last_success) if feed.last_success else say(asker, "none")
    row = say(asker, "feed_row", url=plain(feed.label, 150), success=success, next=timestamp(feed.next_try))
    return f"{row} ⚠️ {cause(asker, feed.failure)}" if feed.failure else row


def cause(asker: discord.Interaction, failure: Failure) -> str:
    return plain(failure.words(language(asker)), 200)


def diagnosis(
    asker: discord.Interaction, chosen: ChannelSettings, status: Status, feeds: Sequence[FeedState], *, hears_all: bool
) -> list[str]:
    """Name what stands in the bot's way here. It tells nothing of other servers or of the operator's machines."""
    missing = [say(asker, f"permission_{name}") for name in lacking(permissions_in(asker.channel))]
    faults = {
        "lacks_permissions": bool(missing),
        "channel_is_off": chosen.mode == "off",
        "needs_intent": chosen.mode == "all" and not hears_all,
        "no_worker": not any(worker.alive and worker.queue == "turns" for worker in status.workers),
        "no_news": not status.articles,
    }
    found = [f"⚠️ {say(asker, fault, names=', '.join(missing))}" for fault, present in faults.items() if present]
    return [*found, *(feed_row(asker, feed) for feed in feeds if feed.failure)] or [say(asker, "all_is_well")]


def last_choices(asker: discord.Interaction, entries: Sequence[Entry]) -> Iterator[str]:
    latest = {"why_post" if entry.turn.task == "idle" else "why_answer": entry for entry in entries}
    if not latest:
        yield say(asker, "nothing_said")
    for key, entry in sorted(latest.items()):
        reply = entry.result.reply
        yield say(asker, key, when=timestamp(entry.turn.received), kind=entry.result.outcome, why=_reason(asker, reply))
        yield from (f"-# {plain(source.title, 100)}" for source in reply.sources)


def idle_prospects(asker: discord.Interaction, chosen: ChannelSettings, state: IdleState | None, now: datetime) -> str:
    """Say why no idle post is being sent."""
    if not chosen.wants_news or state is None:
        return say(asker, "idle_is_off")
    if state.why == REFUSED:
        return say(asker, "idle_refused")
    if wait := reason_to_wait(chosen, state, now):
        return say(asker, f"wait_{wait.why}", when=timestamp(wait.until))
    return say(asker, "wait_for_news", why=_reason(asker, state))


def _reason(asker: discord.Interaction, decided: Reply | IdleState) -> str:
    return plain(decided.why_ja if language(asker) == "ja" else decided.why, 500)


def _teams(asker: discord.Interaction, chosen: ChannelSettings, names: Names) -> str:
    return plain("、".join(names.team_names(chosen.teams)), 200) or say(asker, "any_team")
