"""Synthetic voice messages: Open JTalk's voice, in the Ogg Opus that Discord sends."""

from io import BytesIO

import av
import numpy as np
import pyopenjtalk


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
