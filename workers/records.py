"""What the gateway and the workers pass each other through Redis. This module stays light."""

from datetime import datetime, timedelta
from typing import Literal

import msgspec

from workers.dialogue.records import Kind, Reply, Utterance

DISCORD = "discord"  # The reader of the gateway's outbox.
DEADLINE = timedelta(seconds=30)  # After this, an answer would land in a conversation that has moved on.
MAX_TEXT_CHARS = 500
MAX_AUDIO_SECONDS = 30
MAX_AUDIO_BYTES = 5_000_000

Mishap = Literal["late", "shed", "failed", "unheard"]
Outcome = Kind | Literal["idle"] | Mishap

APOLOGIES: dict[Mishap, str] = {
    "late": "すみません、お返事が間に合いませんでした。もう一度話しかけてください。",
    "shed": "すみません、いま混み合っています。おしゃべりはまた後でお願いします。",
    "failed": "すみません、うまくお返事できませんでした。言い方を変えてもう一度お願いします。",
    "unheard": "すみません、音声を聞き取れませんでした。",
}


class Place(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a turn happens. A direct message has no server; only a thread has a parent."""

    channel: str
    server: str | None = None
    parent: str | None = None


class ChannelSettings(msgspec.Struct, frozen=True):
    """What a server's admins chose for one channel. Hours are in Japan time; equal quiet hours mean none."""

    mode: Literal["off", "mentions", "all"] = "mentions"
    teams: tuple[str, ...] = ()
    small_talk: bool = True
    spoilers: bool = False
    idle: bool = False
    idle_minutes: int = 10
    quiet_from: int = 0
    quiet_until: int = 8
    daily_cap: int = 6

    @property
    def wants_news(self) -> bool:
        return self.idle and self.mode != "off"


class Turn(msgspec.Struct, frozen=True, omit_defaults=True):
    """An utterance with all that is needed to answer it and to deliver the answer."""

    utterance: Utterance
    place: Place
    received: datetime
    task: Literal["reply", "headlines", "idle"] = "reply"
    settings: ChannelSettings = ChannelSettings()
    reader: str = DISCORD
    interaction_token: str | None = None  # Kept so that a restarted gateway can still finish a slash command.
    audio_url: str | None = None  # A spoken turn's text is empty until the voice worker has heard it.

    @property
    def id(self) -> str:
        return self.utterance.id


class Result(msgspec.Struct, frozen=True):
    """How a turn ended."""

    outcome: Outcome
    reply: Reply

    @classmethod
    def of(cls, reply: Reply) -> "Result":
        return cls(reply.kind, reply)

    @classmethod
    def apology(cls, mishap: Mishap, text: str | None = None) -> "Result":
        return cls(
            mishap, Reply("none", text or APOLOGIES[mishap], why="It was an apology.", why_ja="お詫びの返信でした。")
        )


class Entry(msgspec.Struct, frozen=True):
    """A turn that has ended."""

    turn: Turn
    result: Result
