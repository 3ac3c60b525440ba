"""What goes into and comes out of a transcriber. This module needs none of the audio libraries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from models.errors import ModelError

Cause = Literal["unreachable", "too_large", "broken", "too_long", "silent", "noise", "unclear"]

_CAUSES: dict[Cause, str] = {
    "unreachable": "The audio could not be downloaded.",
    "too_large": "The audio file is too large.",
    "broken": "This is not audio that can be read; use Ogg, WAV, MP3, M4A, WebM or FLAC.",
    "too_long": "The audio is too long.",
    "silent": "The audio is silent.",
    "noise": "The audio holds no speech.",
    "unclear": "The speech could not be made out as Japanese.",
}


class UnheardError(ModelError):
    """A recording gives no words."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(_CAUSES[cause])
        self.cause = cause


@dataclass(frozen=True)
class Hint:
    """What to expect: `words`, likeliest first, of which as many are used as fit, and `talk` in the speaker's style.

    `in_kana` allows only kana, digits and capitals, so that a transcript gives sounds and guesses at no words.
    """

    words: Sequence[str] = ()
    talk: str = ""
    in_kana: bool = False


@dataclass(frozen=True)
class Guess:
    """One transcript, with its log probability in all and per token, of which its end is one."""

    text: str
    log_probability: float = 0.0
    confidence: float = 0.0


Speech = Callable[[Hint], list[Guess]]
"""An utterance that has been listened to once, and can cheaply be transcribed under any hint. Best guess first."""


class Transcriber(Protocol):
    def listen(self, audio: bytes, seconds: float) -> Speech:
        """Take an audio file of at most `seconds`, or raise `UnheardError`."""
