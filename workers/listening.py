"""A voice worker's work: giving spoken turns their words. Audio stays in memory, and only until it is heard."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import aiohttp
from msgspec.structs import replace
from redis import Redis

from knowledge.domain.pack import Pack, load_pack
from knowledge.errors import GaiyaError
from knowledge.hearing.expectation import Clippings, Expected, expect, newest_in
from knowledge.index import NewsIndex
from models.errors import ModelError
from models.speech.records import Cause, Transcriber, UnheardError
from workers.dialogue.threads import interests_of
from workers.records import APOLOGIES, MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS, MAX_TEXT_CHARS, Result, Turn
from workers.settings import Settings
from workers.store.feeds import FeedStore
from workers.store.history import History, exchanges
from workers.store.news import NewsLog
from workers.store.turns import TurnQueue

if TYPE_CHECKING:  # This module must import without the voice extra, to be able to say that it is missing.
    from knowledge.hearing.ear import Ear

log = logging.getLogger(__name__)

DOWNLOAD_SECONDS = 5.0
NEWS_CHANGES_PER_STEP = 200

_LIMITS = f"{MAX_AUDIO_SECONDS} s and {MAX_AUDIO_BYTES // 1_000_000} MB"
EXCUSES: dict[Cause, str] = {
    "unreachable": "すみません、音声を受け取れませんでした。もう一度送ってください。",
    "too_large": f"音声ファイルが大きすぎます。{MAX_AUDIO_BYTES // 1_000_000}MB以内でお願いします。",
    "broken": "すみません、音声ファイルを開けませんでした。録音し直して送ってください。",
    "too_long": f"音声が長すぎます。{MAX_AUDIO_SECONDS}秒以内でお願いします。",
    "silent": "音が入っていないようです。マイクを確かめて、もう一度お願いします。",
    "noise": "すみません、話し声を聞き取れませんでした。マイクの近くでもう一度お願いします。",
    "unclear": "すみません、うまく聞き取れませんでした。日本語でもう一度話すか、文字で送ってください。",
}


def load_transcriber(settings: Settings, device: str) -> Transcriber:
    if settings.voice_model == "off":
        raise GaiyaError("Voice is off; set GAIYA_VOICE_MODEL to a Whisper model, or unset it.")
    with _needing_the_extra():
        from models.speech.whisper import Whisper

        try:
            return Whisper.load(settings.voice_model, settings.data_dir / "voice", device)
        except ModelError as error:
            raise GaiyaError(f"GAIYA_VOICE_MODEL: {error}") from None


def _load_ear(pack: Pack) -> "Ear":
    with _needing_the_extra():
        from knowledge.hearing.ear import Ear

    return Ear(pack)


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise GaiyaError(f"Voice needs {error.name}; install it with `pip install -e '.[voice]'`.") from None


def download(url: str) -> bytes:
    """An attachment's bytes, or `UnheardError`."""
    try:
        return asyncio.run(_download(url))
    except (aiohttp.ClientError, TimeoutError):
        raise UnheardError("unreachable") from None


async def _download(url: str) -> bytes:
    audio = bytearray()
    async with asyncio.timeout(DOWNLOAD_SECONDS), aiohttp.request("GET", url, allow_redirects=False) as reply:
        if reply.status != 200:
            raise UnheardError("unreachable")
        async for chunk in reply.content.iter_any():
            audio += chunk
            if max(len(audio), reply.content_length or 0) > MAX_AUDIO_BYTES:
                raise UnheardError("too_large")
    return bytes(audio)


class Listener:
    """Holds the warm model and the newest stories."""

    def __init__(
        self,
        redis: Redis,
        settings: Settings,
        device: str,
        *,
        transcriber: Transcriber | None = None,
        fetch: Callable[[str], bytes] = download,
    ) -> None:
        self._transcriber, self._fetch = transcriber or load_transcriber(settings, device), fetch
        self._ear = _load_ear(load_pack(settings.domain, settings.domain_extra))
        self._turns, self._history, self._feeds = TurnQueue(redis), History(redis), FeedStore(redis)
        self._news, self._clippings = NewsLog(redis), Clippings()
        self.catch_up()

    def catch_up(self) -> None:
        self._news.sync(self._clippings, NEWS_CHANGES_PER_STEP)

    def hear_turn(self, turn_id: str) -> None:
        """Pass a turn on to the turn workers with its text, or end it with the reason why it has none."""
        turn = self._turns.get(turn_id)
        if turn is None or turn.audio_url is None or turn.utterance.text:  # Too late, deleted, or heard already.
            return
        self.catch_up()
        expected = self._expected(turn)
        try:
            text = self._ear.hear(self._transcriber.listen(self._fetch(turn.audio_url), MAX_AUDIO_SECONDS), expected)
        except UnheardError as error:
            self._turns.finish({turn_id: Result.apology("unheard", EXCUSES[error.cause])})
        except Exception:  # Caught here, because RQ would store a traceback that may quote what was said.
            log.exception("Hearing a turn failed.", extra={"turn": turn_id})
            self._turns.finish({turn_id: Result.apology("failed", APOLOGIES["unheard"])})
        else:
            self._turns.heard(replace(turn, utterance=replace(turn.utterance, text=text[:MAX_TEXT_CHARS])))

    def _expected(self, turn: Turn) -> Expected:
        history, at = exchanges(self._history.entries(turn.place.channel)), turn.utterance.at
        interests = interests_of(history, turn.settings.teams, at)
        return expect(self._clippings.newest(self._feeds.visible(turn.place.server), at), interests, at)


def hear_file(path: Path, settings: Settings, index: NewsIndex, feeds: frozenset[str] | None, at: datetime) -> str:
    """The question in an audio file, heard as a fresh channel would hear it at that time."""
    from workers.device import choose_device

    with path.open("rb") as file:
        audio = file.read(MAX_AUDIO_BYTES + 1)
    try:
        if len(audio) > MAX_AUDIO_BYTES:
            raise UnheardError("too_large")
        speech = load_transcriber(settings, choose_device(settings.device)).listen(audio, MAX_AUDIO_SECONDS)
        return _load_ear(index.pack).hear(speech, expect(newest_in(index, feeds, at), interests_of((), (), at), at))
    except UnheardError as error:
        limits = f" The limits are {_LIMITS}." if error.cause in ("too_large", "too_long") else ""
        raise GaiyaError(f"{path}: {error}{limits}") from None
