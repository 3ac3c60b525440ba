"""From an audio file's bytes to samples that are known to hold speech."""

from collections.abc import Iterator
from io import BytesIO

import av
import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps
from numpy.typing import NDArray

from models.speech.records import UnheardError

Samples = NDArray[np.float32]

RATE = 16_000
# FFmpeg also reads playlists, which would let a file name other files and hosts.
_PLAIN_AUDIO = {"format_whitelist": "ogg,wav,mp3,mov,aac,matroska,flac,aiff,caf", "protocol_whitelist": "none"}
_CODEC_PADDING = 0.1  # Seconds that an encoder may add to a recording of just the limit.
_SILENT_PEAK = 0.002  # -54 dBFS.
_VOICE = VadOptions(min_speech_duration_ms=150, min_silence_duration_ms=500, speech_pad_ms=400)


def decode(audio: bytes, seconds: float) -> Samples:
    """Mono samples at `RATE`. The length is counted while decoding, since a header may lie about it."""
    chunks, room = [np.zeros(0, np.float32)], (seconds + _CODEC_PADDING) * RATE
    try:
        for chunk in _chunks(audio):
            chunks.append(chunk)
            if (room := room - len(chunk)) < 0:
                raise UnheardError("too_long")
    except (av.FFmpegError, ValueError, OSError):
        raise UnheardError("broken") from None
    if not len(samples := np.concatenate(chunks)) or not np.isfinite(samples).all():
        raise UnheardError("broken")
    return samples


def _chunks(audio: bytes) -> Iterator[Samples]:
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(BytesIO(audio), "r", options=_PLAIN_AUDIO, metadata_errors="ignore") as container:
        for frame in container.decode(audio=0) if container.streams.audio else ():
            yield from (part.to_ndarray()[0] for part in resampler.resample(frame))
        yield from (part.to_ndarray()[0] for part in resampler.resample(None))


def spoken_part(samples: Samples) -> Samples:
    """The stretches in which Silero VAD hears a voice. Given anything else, Whisper makes up a sentence."""
    centred = samples - samples.mean()
    if (peak := np.abs(centred).max()) < _SILENT_PEAK:
        raise UnheardError("silent")
    levelled: Samples = centred * (0.9 / peak)  # The detector misses a quiet voice.
    if not (stretches := get_speech_timestamps(levelled, _VOICE)):
        raise UnheardError("noise")
    return np.concatenate([levelled[stretch["start"] : stretch["end"]] for stretch in stretches])
