"""The door for every turn, whether it came as a message, a command or a button."""

from typing import Any

import discord

from bot.gateway.phrases import say
from bot.gateway.places import place_of
from bot.gateway.rates import RateLimit, Verdict
from bot.gateway.sender import Sender, tell
from bot.gateway.store import OUTAGES, Store
from workers.clock import Clock
from workers.dialogue.records import Utterance
from workers.queues import ANSWER_TURNS, HEAR_TURN
from workers.records import MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS, MAX_TEXT_CHARS, Place, Turn
from workers.settings import Settings


class Intake:
    def __init__(self, store: Store, sender: Sender, settings: Settings, clock: Clock) -> None:
        self._store, self._sender, self._clock = store, sender, clock
        self._queue_limit = settings.max_waiting_turns
        self._users = RateLimit(settings.user_turns_per_minute)
        self._servers = RateLimit(settings.server_turns_per_minute)

    async def take_message(
        self, message: discord.Message, text: str, *, replying_to: str | None, audio: discord.Attachment | None
    ) -> None:
        place = place_of(message)
        verdict, refusal = self._judge_rate(str(message.author.id), place)
        if verdict is Verdict.IGNORE:
            return
        if not (refusal := refusal or await self._find_fault(text, audio)):
            turn = await self._turn(message.id, message.author, place, text, replying_to, audio)
            self._sender.start_typing(turn)
            refusal = await self._accept(turn)
        if refusal:
            self._sender.stop_typing(str(message.id))
            await self._sender.notify(message, say(None, refusal))

    async def take_interaction(
        self,
        interaction: discord.Interaction,
        text: str,
        *,
        replying_to: str | None = None,
        audio: discord.Attachment | None = None,
        headlines: bool = False,
        origin: str | None = None,
    ) -> None:
        """An interaction must always get a response, so its refusals are private instead of rationed.

        `origin` is the message that the words came from; deleting it erases the turn.
        """
        place = place_of(interaction)
        is_off = (await self._store.settings(place)).mode == "off"
        refusal = "channel_is_off" if is_off else self._judge_rate(str(interaction.user.id), place)[1]
        if not (refusal := refusal or (None if headlines else await self._find_fault(text, audio))):
            await interaction.response.defer(thinking=True)
            extras: dict[str, Any] = {
                "interaction_token": interaction.token,
                "task": "headlines" if headlines else "reply",
            }
            turn = await self._turn(interaction.id, interaction.user, place, text, replying_to, audio, **extras)
            refusal = await self._accept(turn)
            if origin:
                await self._store.call(self._store.history.tie, origin, turn.id)
            await self.note_activity(place)
        if refusal:
            await tell(interaction, say(interaction, refusal))

    async def note_activity(self, place: Place) -> None:
        """Put off a channel's idle news. A thread has none unless an admin set it up for itself."""
        settings = place.server and (await self._store.channels(place.server)).get(place.channel)
        if place.server and settings and settings.wants_news:
            restart = self._store.idle.restart
            await self._store.call(
                restart, place.server, place.channel, minutes=settings.idle_minutes, now=self._clock()
            )

    def _judge_rate(self, user: str, place: Place) -> tuple[Verdict, str | None]:
        for limit, key, refusal in (
            (self._users, user, "user_too_fast"),
            (self._servers, place.server, "server_too_fast"),
        ):
            if key and (verdict := limit.judge(key, self._clock())) is not Verdict.PASS:
                return verdict, refusal
        return Verdict.PASS, None

    async def _find_fault(self, text: str, audio: discord.Attachment | None) -> str | None:
        if audio is None:
            return "no_text" if not text else "too_long" if len(text) > MAX_TEXT_CHARS else None
        if audio.size > MAX_AUDIO_BYTES or (audio.duration or 0) > MAX_AUDIO_SECONDS:
            return "voice_too_long"
        return None if await self._store.call(self._store.presence.has, "voice", self._clock()) else "voice_is_off"

    async def _turn(
        self,
        turn_id: int,
        user: discord.abc.User,
        place: Place,
        text: str,
        replying_to: str | None,
        audio: discord.Attachment | None,
        **extras: Any,
    ) -> Turn:
        now, settings = self._clock(), await self._store.settings(place)
        utterance = Utterance(str(turn_id), str(user.id), text, now, replying_to)
        return Turn(utterance, place, now, settings=settings, audio_url=audio.url if audio else None, **extras)

    async def _accept(self, turn: Turn) -> str | None:
        try:
            return None if await self._store.call(self._enqueue, turn) else "queue_is_full"
        except OUTAGES:
            return "store_is_down"

    def _enqueue(self, turn: Turn) -> bool:
        if not self._store.turns.accept(turn, limit=self._queue_limit):
            return False
        if turn.audio_url:
            self._store.queues.enqueue(HEAR_TURN, turn.id)
        else:
            self._store.queues.ring(ANSWER_TURNS)
        return True
