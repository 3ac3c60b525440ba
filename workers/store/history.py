"""Each channel's recent turns, and the ways to forget them. Erasing a turn also takes it out of the queue."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from redis import Redis

from workers.dialogue.records import Exchange, Focus
from workers.records import APOLOGIES, Entry, Result
from workers.store import keys
from workers.store.script import KEEP, TurnScript, as_json


class History:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._run = TurnScript(redis)

    def entries(self, channel: str) -> list[Entry]:
        """Return a channel's ended turns, oldest first."""
        return msgspec.json.decode(self._run("history", channel), type=list[Entry])

    def remembers(self, turn_id: str) -> bool:
        return bool(self._redis.exists(keys.turn(turn_id)))

    def turn_behind(self, message: str) -> str | None:
        """Return the turn that one of the bot's messages answered."""
        turn_id = self._redis.get(keys.sent(message))
        return turn_id.decode() if turn_id else None

    def tie(self, message: str, turn_id: str) -> None:
        self._redis.set(keys.sent(message), turn_id, ex=KEEP)

    def forget_messages(self, messages: Sequence[str]) -> None:
        """Erase the turns that these messages asked or answered."""
        answered = self._redis.mget([keys.sent(message) for message in messages])
        self._erase([*map(str.encode, messages), *filter(None, answered)])

    def forget_user(self, user: str) -> int:
        """Erase a user's turns everywhere, and return how many there were."""
        erased = self._erase(self._redis.zrange(keys.user_turns(user), 0, -1))
        self._redis.delete(keys.user_turns(user))
        return erased

    def forget_channel(self, channel: str) -> None:
        self._erase(self._redis.lrange(keys.history(channel), 0, -1))
        self._redis.delete(keys.history(channel))

    def channels(self, server: str, *, under: str | None = None) -> list[str]:
        """Return the channels of a server that have a history, or only the threads `under` one channel."""
        places = (member.decode().split("/") for member in self._redis.zrange(keys.server_histories(server), 0, -1))
        return [channel for parent, channel in places if under in (None, parent)]

    def _erase(self, raw_ids: Iterable[bytes]) -> int:
        """A follow-up, even another user's, remembers the question that it went on from, so that copy goes too."""
        ids = [turn_id.decode() for turn_id in raw_ids]
        if later := self._run("successors", ids):
            self._run("rewrite", [(turn_id.decode(), _without_question(result)) for turn_id, result in later])
        return int(self._run("erase", ids))


def _without_question(encoded: bytes) -> str:
    result = msgspec.json.decode(encoded, type=Result)
    focus = result.reply.focus and replace(result.reply.focus, question=Focus().question)
    return as_json(replace(result, reply=replace(result.reply, focus=focus)))


def exchanges(entries: Iterable[Entry]) -> list[Exchange]:
    """Return the conversation as the dialogue sees it: an apology told nothing, so it is left out."""
    return [Exchange(e.turn.utterance, e.result.reply) for e in entries if e.result.outcome not in APOLOGIES]
