"""Carries replies from the outbox to Discord: each once, and each channel's in order."""

import asyncio
import logging
from collections import deque
from datetime import timedelta

from bot.gateway.sender import PassingError, RefusedError, Sender
from bot.gateway.store import OUTAGES, Store
from workers.clock import Clock
from workers.records import DEADLINE, Result, Turn
from workers.store.idle import REFUSED
from workers.store.outbox import START, Notice, Parcel

log = logging.getLogger(__name__)

NONCE_LASTS = timedelta(minutes=2)  # Discord says "a few minutes".
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.1, 15.0


class Courier:
    def __init__(self, store: Store, sender: Sender, clock: Clock) -> None:
        self._store, self._sender, self._clock = store, sender, clock
        self._position = START  # Whatever is still in the stream has not been shown.
        self._lines: dict[str, deque[Notice]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        while True:
            try:
                await self.collect(wait_seconds=1)
            except OUTAGES:
                await asyncio.sleep(0.2)

    async def finish(self, seconds: float) -> None:
        """Give the deliveries under way a moment to end. The rest stay in the outbox."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()

    async def collect(self, *, wait_seconds: float = 0) -> None:
        """Start delivering what has reached the outbox. A slow channel holds up no other."""
        for notice in await asyncio.to_thread(self._store.outbox.read, self._position, wait_seconds=wait_seconds):
            self._position = notice.position
            if notice.channel not in self._lines:
                self._lines[notice.channel] = deque()
                task = asyncio.create_task(self._serve(notice.channel))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            self._lines[notice.channel].append(notice)

    async def _serve(self, channel: str) -> None:
        line, wait = self._lines[channel], FIRST_RETRY_SECONDS
        while line:
            try:
                await self._deliver(line[0])
            except (PassingError, *OUTAGES):
                log.warning("A reply could not be sent; trying again.", extra={"turn": line[0].turn_id})
                await asyncio.sleep(wait)
                wait = min(wait * 2, LAST_RETRY_SECONDS)
                continue
            except Exception:  # It stays in the outbox for the next start, and the channel moves on.
                log.exception("A reply could not be sent.", extra={"turn": line[0].turn_id})
            line.popleft()
            wait = FIRST_RETRY_SECONDS
        del self._lines[channel]

    async def _deliver(self, notice: Notice) -> None:
        store = self._store
        parcel = await store.call(store.outbox.open, notice)
        try:
            shown = parcel and await (self._post_news if parcel.turn.task == "idle" else self._reply)(parcel)
        except RefusedError as error:
            log.warning("Discord refused a reply (%s).", error, extra={"turn": notice.turn_id})
            await store.call(store.idle.stop, notice.channel, REFUSED)  # Until someone speaks there again.
            shown = None
        self._sender.stop_typing(notice.turn_id)
        if not (parcel and shown):
            await store.call(store.outbox.discard, notice)
            return
        (result, message), now = shown, self._clock()
        await store.call(store.outbox.delivered, notice, parcel.turn, result, message=message, now=now)
        waited = (now - parcel.turn.received) // timedelta(milliseconds=1)
        log.info("Delivered.", extra={"turn": notice.turn_id, "outcome": result.outcome, "ms": waited})

    async def _reply(self, parcel: Parcel) -> tuple[Result, str | None]:
        turn, age = parcel.turn, self._clock() - parcel.turn.received
        if age <= DEADLINE:
            return parcel.result, await self._sender.send(turn, parcel.result)
        may_be_doubled = parcel.tried_before and age > NONCE_LASTS and not turn.interaction_token
        if may_be_doubled and (message := await self._sender.find_reply(turn)):
            return parcel.result, message
        apology = Result.apology("late")
        return apology, await self._sender.send(turn, apology)

    async def _post_news(self, parcel: Parcel) -> tuple[Result, str | None] | None:
        turn, message = parcel.turn, None
        if await self._is_still_quiet(turn):
            message = await self._sender.send(turn, parcel.result)
        elif not parcel.tried_before:
            return None
        # One that may have gone out counts as told: a missed item is a smaller fault than a repeated one.
        await self._store.call(self._store.idle.posted, turn.place.channel, turn.received)
        return parcel.result, message

    async def _is_still_quiet(self, turn: Turn) -> bool:
        state = await self._store.call(self._store.idle.state, turn.place.channel)
        wanted = (await self._store.settings(turn.place)).wants_news
        return (
            wanted
            and state is not None
            and state.active_at < turn.received
            and self._clock() - turn.received <= DEADLINE
        )
