from io import BytesIO
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.speech.audio import RATE, decode, spoken_part
from models.speech.records import UnheardError
from tests.publisher import Site

QUESTION = Path(__file__).with_name("question.ogg").read_bytes()
SPEECH = decode(QUESTION, 30)
TIME = np.arange(3 * RATE) / RATE
HISS = np.random.default_rng(0).normal(size=len(TIME))


def encode(samples, container="wav", codec="pcm_s16le", rate=RATE, layout="mono"):
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(file := BytesIO(), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def cause_of(function, *arguments):
    with pytest.raises(UnheardError) as caught:
        function(*arguments)
    return caught.value.cause


@pytest.mark.parametrize(
    "form",
    [
        ("wav", "pcm_s24le", 44_100, "stereo"),
        ("wav", "pcm_u8", 8_000, "mono"),
        ("mp3", "libmp3lame", 44_100, "stereo"),
        ("ipod", "aac", 48_000, "mono"),
        ("webm", "libopus", 48_000, "mono"),
        ("flac", "flac", 22_050, "mono"),
    ],
    ids=str,
)
def test_what_phones_and_recorders_save_gives_the_same_speech(form):
    heard = spoken_part(decode(encode(SPEECH, *form), 30))
    assert len(heard) == pytest.approx(len(spoken_part(SPEECH)), abs=0.2 * RATE)


@pytest.mark.parametrize("audio", [b"", b"not audio", QUESTION[:60], encode(SPEECH)[:44]], ids=len)
def test_a_file_with_no_audio_is_broken(audio):
    assert cause_of(decode, audio, 30) == "broken"


@settings(max_examples=25)
@given(st.integers(0, len(QUESTION) - 1), st.binary(min_size=1, max_size=40))
def test_a_damaged_file_is_read_or_refused(place, junk):
    try:
        samples = decode(QUESTION[:place] + junk + QUESTION[place + len(junk) :], 30)
    except UnheardError as error:
        assert error.cause == "broken"  # noqa: PT017
    else:
        assert 0 < len(samples) <= len(SPEECH) + RATE


def test_a_playlist_opens_nothing(tmp_path):
    (tmp_path / "secret.ogg").write_bytes(QUESTION)
    assert cause_of(decode, b"ffconcat version 1.0\nfile secret.ogg\n", 30) == "broken"
    with Site() as site:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{site.url('/a.mp3', '127.0.0.1')}\n#EXT-X-ENDLIST\n"
        assert cause_of(decode, playlist.encode(), 30) == "broken"
        assert not site.requests


def test_the_limit_of_length_is_kept():
    assert len(decode(encode(np.zeros(3 * RATE), "ogg", "libopus", 48_000), 3)) == pytest.approx(3 * RATE, rel=0.02)
    assert cause_of(decode, encode(np.zeros(4 * RATE)), 3) == "too_long"


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        pytest.param(0 * TIME, "silent", id="zeros"),
        pytest.param(0.1 + 1e-4 * HISS, "silent", id="idle microphone"),
        pytest.param(0.2 * HISS, "noise", id="hiss"),
        pytest.param(0.002 * HISS.cumsum(), "noise", id="rumble"),
        pytest.param(0.3 * np.sin(2 * np.pi * 440 * TIME), "noise", id="tone"),
        pytest.param(0.3 * HISS * np.exp(-40 * (TIME % 0.3)), "noise", id="clapping"),
        pytest.param(SPEECH[RATE : RATE + 100], "noise", id="click"),
    ],
)
def test_sound_that_is_not_speech_is_refused(samples, cause):
    assert cause_of(spoken_part, samples.astype(np.float32)) == cause


def test_a_quiet_voice_is_found_between_long_pauses():
    pause = (1e-4 * HISS).astype(np.float32)
    found = spoken_part(np.concatenate([pause, 0.02 * SPEECH, pause]))
    assert 0.7 * len(SPEECH) < len(found) < len(SPEECH) + RATE
