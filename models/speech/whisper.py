"""Japanese speech to text with Whisper. The encoder, which is most of the cost, runs once for any number of hints."""

import json
import os
import re
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from models.errors import ModelError
from models.speech import checkpoint
from models.speech.audio import RATE, Samples, decode, spoken_part
from models.speech.engines import Engine, QuantisedEngine, TorchEngine
from models.speech.records import Guess, Hint, Speech

# Whisper learned on windows of 30 s. One of 20 s hears a short question as well, in 60% of the time.
_SHORT_WINDOW, _WINDOW = 20 * RATE, 30 * RATE
_TASK = ("<|startoftranscript|>", "<|ja|>", "<|transcribe|>", "<|notimestamps|>")
_HALF_CONTEXT = 220  # The decoder's 448 positions hold a hint, the task and a transcript.
_TOKENS_PER_SECOND = 12  # Faster than anyone speaks. Only a transcript that repeats itself gets there.
# A token may be a part of a character. Byte-level BPE writes the first byte of a kanji as one of ä to ÿ.
_KANA_OR_PART, _KANJI_BYTE = re.compile("[ぁ-ヶー0-9A-Z\ufffd]+"), re.compile("[ä-ÿ]")


class Whisper:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tokenizer = Tokenizer.from_file(str(engine.folder / "tokenizer.json"))
        bands = json.loads((engine.folder / "preprocessor_config.json").read_bytes())["feature_size"]
        self._spectrogram = FeatureExtractor(feature_size=bands)

    @classmethod
    def load(cls, model: str, cache: Path, device: str = "cpu") -> Self:
        """`model` is a name on the model hub, or a folder. `cache` is where a copy for the CPU is kept."""
        try:
            if device == "cpu":
                return cls(QuantisedEngine(checkpoint.quantised(model, cache), _threads()))
            return cls(TorchEngine(checkpoint.locate(model), device))
        except (ModelError, ImportError):
            raise
        except Exception as error:  # A damaged checkpoint raises a different kind in each library.
            reason = str(error).partition("\n")[0].rstrip(".")
            raise ModelError(f"{model} cannot be loaded: {reason}.") from None

    def listen(self, audio: bytes, seconds: float) -> Speech:
        samples = spoken_part(decode(audio, seconds))[:_WINDOW]
        most = min(_HALF_CONTEXT, _TOKENS_PER_SECOND * (2 + len(samples) // RATE))
        return partial(self._transcribe, self._encode(samples), most)

    def _encode(self, samples: Samples) -> Any:
        is_short = self._engine.takes_short_windows and len(samples) <= _SHORT_WINDOW // 2
        window = _SHORT_WINDOW if is_short else _WINDOW
        features = self._spectrogram(np.pad(samples, (0, window - len(samples))), padding=0)
        return self._engine.encode(np.ascontiguousarray(features[None]))

    def _transcribe(self, encoded: Any, most: int, hint: Hint) -> list[Guess]:
        beams = self._engine.decode(encoded, self._prompt(hint), most, self._not_kana if hint.in_kana else ())
        return [
            Guess(self._tokenizer.decode(ids).strip(), log_probability, log_probability / (len(ids) + 1))
            for ids, log_probability in beams
            if 0 < len(ids) < most
        ]

    @cached_property
    def _not_kana(self) -> list[int]:
        vocabulary, end = self._tokenizer.get_vocab(), self._tokenizer.token_to_id("<|endoftext|>")
        return [
            number
            for token, number in vocabulary.items()
            if number != end
            and (_KANJI_BYTE.search(token) or not _KANA_OR_PART.fullmatch(self._tokenizer.decode([number])))
        ]

    def _prompt(self, hint: Hint) -> list[int]:
        """Whisper takes a hint as the talk that came before. The likeliest words go last, where they count most."""
        talk = self._tokens(hint.talk)[-_HALF_CONTEXT // 2 :]
        words = [self._tokens(f"{word}、") for word in hint.words[:_HALF_CONTEXT]]
        fitting = sum(total <= _HALF_CONTEXT - len(talk) for total in accumulate(map(len, words)))
        before = [token for word in reversed(words[:fitting]) for token in word] + talk
        special: Any = self._tokenizer.token_to_id
        return [*([special("<|startofprev|>"), *before] if before else []), *map(special, _TASK)]

    def _tokens(self, text: str) -> list[int]:
        """Angle brackets go, since a hint quotes other people's text and <|en|> would be a command."""
        return list(self._tokenizer.encode(text.replace("<", " "), add_special_tokens=False).ids)


def _threads() -> int:
    """Half the cores, which leaves the rest to typed turns."""
    wish = os.environ.get("OMP_NUM_THREADS", "")
    return int(wish) if wish.isdecimal() else min(4, max(1, (os.cpu_count() or 1) // 2))
