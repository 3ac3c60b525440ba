"""What goes into and comes out of the dialogue. The gateway imports this module, so it stays light."""

from datetime import datetime
from typing import Literal

import msgspec

from knowledge.questions.records import Name, Question

Kind = Literal["answer", "related", "none", "chat"]


class Source(msgspec.Struct, frozen=True):
    """An article that a reply cites."""

    id: str
    title: str
    published: datetime
    url: str | None = None
    outlet: str | None = None


class Focus(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a reply was about, which is what a follow-up leaves unsaid.

    `stories` are index keys, `told` marks the passages that this reply told, and `topics` are (team, role) classes.
    """

    question: Question = Question()
    stories: tuple[str, ...] = ()
    people: tuple[Name, ...] = ()
    told: tuple[str, ...] = ()
    topics: tuple[tuple[str, str], ...] = ()
    asked_which: bool = False


class Reply(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the bot says. A `chat` reply with no text is one that the generator still has to write."""

    kind: Kind
    text: str
    sources: tuple[Source, ...] = ()
    events: tuple[str, ...] = ()  # Keys of the events told, so that a channel is not offered them again.
    why: str = ""  # How the reply was chosen, for admins. It quotes no chat text.
    why_ja: str = ""
    stage: str = ""  # The step of matching that gave an answer.
    focus: Focus | None = None


class Utterance(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message that is addressed to the bot."""

    id: str
    user: str
    text: str
    at: datetime
    replying_to: str | None = None  # The id of the utterance whose reply this one answers or continues.


class Exchange(msgspec.Struct, frozen=True):
    """One entry in a channel's history. An idle post has an utterance with an empty user and text."""

    utterance: Utterance
    reply: Reply
