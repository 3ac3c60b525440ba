"""Synthetic voice messages: Open JTalk's voice, in the Ogg Opus that Discord sends."""

from io import BytesIO

import av
import numpy as np
import pyopenjtalk

from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import Player
from knowledge.domain.spelling import plain_kanji, sound


def speak(text: str) -> bytes:
    wave, rate = pyopenjtalk.tts(text)
    samples = (0.9 * wave / np.abs(wave).max()).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = rate
    with av.open(file := BytesIO(), "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=48_000, layout="mono")
        stream.bit_rate = 32_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def with_roster_readings(text: str, analyser: Analyser) -> str:
    """The text with kana for each player's name that Open JTalk misreads, such as 近本, which it calls キンホン."""
    said = sound(pyopenjtalk.g2p(text, kana=True))
    for name in (entity.value for entity in analyser.question(text).entities if entity.kind == "person"):
        players = [bearer for bearer in analyser.pack.named(name) if isinstance(bearer, Player)]
        readings = [reading for player in players if (reading := _reading(name, player))]
        if readings and not any(sound(reading) in said for reading in readings):
            text = text.replace(name, readings[0])
    return text


def _reading(name: str, player: Player) -> str:
    surname, _, given_name = player.reading.partition(" ")
    readings = {plain_kanji(player.surname): surname, plain_kanji(player.full_name): surname + given_name}
    return readings.get(plain_kanji(name), "")
