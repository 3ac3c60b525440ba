"""A turn worker's work: answering a batch of waiting turns, and offering news to quiet channels."""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta
from functools import cache

from msgspec.structs import replace
from redis import Redis

from knowledge.domain.pack import Pack
from knowledge.index import NewsIndex
from knowledge.rereading.rereader import finder
from models.talk.talker import Talker
from workers.clock import Clock
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Utterance
from workers.idle import reason_to_wait
from workers.queues import ANSWER_TURNS, OFFER_NEWS, Queues
from workers.records import Place, Result, Turn
from workers.small_talk import prompt_for
from workers.store.feeds import FeedStore
from workers.store.history import History, exchanges
from workers.store.idle import IdleTimers
from workers.store.news import NewsLog
from workers.store.servers import Servers
from workers.store.turns import Claim, TurnQueue

log = logging.getLogger(__name__)

BATCH_TURNS = 48
BATCH_CHATS = {"cpu": 8, "cuda": BATCH_TURNS}  # As many as keep the next news turn waiting under a quarter second.
BATCH_CHANNELS = 10
CHAT_YIELDS = timedelta(seconds=1)  # Small talk that misses a batch lets this much newer news go first.
SHED_AFTER = timedelta(seconds=8)
MAX_TRIES = 2  # Once in a batch, once alone.
NEWS_CHANGES_PER_STEP = 50
CATCH_UP_SECONDS = 2.0

SMALL_TALK_IS_OFF = "このチャンネルではニュースについての質問にお答えしています。"


class TurnDesk:
    """Holds the warm index and generator."""

    def __init__(self, redis: Redis, pack: Pack, talker: Talker, *, device: str, clock: Clock) -> None:
        self._talker, self._most_chats, self._clock = talker, BATCH_CHATS[device], clock
        self._turns, self._queues, self._history = TurnQueue(redis), Queues(redis), History(redis)
        self._feeds, self._servers, self._idle = FeedStore(redis), Servers(redis), IdleTimers(redis)
        self._news, self._index = NewsLog(redis), NewsIndex(pack)
        self._dialogue = Dialogue(pack, self._index)
        self._news.sync(self._index)
        finder()  # Now, so that no turn waits for it.

    def catch_up(self) -> None:
        """Index the news that has arrived, a step at a time, for as long as no turn is waiting."""
        deadline = time.monotonic() + CATCH_UP_SECONDS
        while not self._news.sync(self._index, NEWS_CHANGES_PER_STEP):
            if self._turns.has_work() or time.monotonic() > deadline:
                break

    def answer_turns(self, most: int = BATCH_TURNS) -> None:
        """Answer one batch. News goes out first, since small talk takes many times as long."""
        self.catch_up()
        if not (claims := self._turns.claim(most)):
            return
        visible = cache(self._feeds.visible)
        results = {claim.turn.id: self._decide(claim, visible(claim.turn.place.server)) for claim in claims}
        chats = [claim for claim in claims if not results[claim.turn.id].reply.text]
        self._turns.finish({turn_id: result for turn_id, result in results.items() if result.reply.text})
        self._make_small_talk(chats, results)
        if self._turns.has_work():
            self._queues.ring(ANSWER_TURNS)

    def _decide(self, claim: Claim, feeds: frozenset[str]) -> Result:
        turn, teams = claim.turn, claim.turn.settings.teams
        if claim.tries > MAX_TRIES:
            log.error("Giving up on a turn that its workers did not survive.", extra={"turn": turn.id})
            return Result.apology("failed")
        try:
            if turn.task == "headlines":
                reply = self._dialogue.headlines(turn.utterance.text, at=turn.utterance.at, feeds=feeds, teams=teams)
            else:
                reply = self._dialogue.respond(turn.utterance, exchanges(claim.entries), feeds=feeds, teams=teams)
        except Exception:
            log.exception("A turn failed.", extra={"turn": turn.id})
            return Result.apology("failed")
        if not reply.text and not turn.settings.small_talk:
            reply = replace(reply, text=SMALL_TALK_IS_OFF)
        return Result.of(reply)

    def _make_small_talk(self, chats: Sequence[Claim], results: dict[str, Result]) -> None:
        now = self._clock()
        batch, rest = chats[: self._most_chats], chats[self._most_chats :]
        shed = {c.turn.id: Result.apology("shed") for c in rest if now - c.turn.received > SHED_AFTER}
        self._turns.finish(shed)
        self._turns.put_back([c.turn.id for c in rest if c.turn.id not in shed], behind=now + CHAT_YIELDS)
        lines = dict(zip((claim.turn.id for claim in batch), self._generate(batch), strict=True))
        self._turns.finish(
            {
                turn_id: Result.of(replace(results[turn_id].reply, text=line)) if line else Result.apology("failed")
                for turn_id, line in lines.items()
            }
        )

    def _generate(self, chats: Sequence[Claim]) -> Sequence[str | None]:
        """Halve a batch that fails, so that it fits the GPU's memory and so that one bad turn fails alone."""
        try:
            prompts = [prompt_for(claim.turn.utterance, exchanges(claim.entries)) for claim in chats]
            return self._talker.reply(prompts) if prompts else []
        except Exception:
            if len(chats) == 1:
                log.exception("Small talk failed.", extra={"turn": chats[0].turn.id})
                return [None]
        half = len(chats) // 2  # Outside the handler, whose traceback would keep the failed tensors alive.
        return [*self._generate(chats[:half]), *self._generate(chats[half:])]

    def offer_news(self) -> None:
        """Look at the channels whose timers are due."""
        self.catch_up()
        for channel in self._idle.take_due(self._clock(), BATCH_CHANNELS):
            try:
                self._offer(channel)
            except Exception:  # Caught here, because RQ would store a traceback that may quote the history.
                log.exception("Choosing idle news failed.")
        if self._idle.any_due(self._clock()):
            self._queues.enqueue(OFFER_NEWS)
        if self._turns.has_work():  # A turn that arrived while this job was waiting did not ring.
            self._queues.enqueue(ANSWER_TURNS, at_front=True)

    def _offer(self, channel: str) -> None:
        now, state = self._clock(), self._idle.state(channel)
        settings = state and self._servers.channels(state.server).get(channel)
        if not (state and settings and settings.wants_news):
            self._idle.stop(channel)
        elif wait := reason_to_wait(settings, state, now):
            self._idle.postpone(channel, wait.until)
        else:
            history, feeds = exchanges(self._history.entries(channel)), self._feeds.visible(state.server)
            told = self._idle.told(channel)
            reply = self._dialogue.volunteer(history, at=now, feeds=feeds, teams=settings.teams, told=told)
            self._idle.explain(channel, reply.why, reply.why_ja)
            if reply.text:
                utterance = Utterance(f"i{channel}-{int(now.timestamp())}", "", "", now)
                turn = Turn(utterance, Place(channel, state.server), now, task="idle", settings=settings)
                self._turns.volunteer(turn, Result("idle", reply))
