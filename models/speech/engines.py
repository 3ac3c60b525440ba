"""The two runtimes of Whisper's network.

On a CPU, CTranslate2 with 8-bit weights takes under half of PyTorch's time. On a GPU, PyTorch is fast enough and
brings its own CUDA, where CTranslate2 would need a second one of another version.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from models.speech.audio import Samples

BEAMS = 5
_USUAL_BANS = -1  # To CTranslate2, the tokens that the checkpoint itself suppresses.

Beam = tuple[Sequence[int], float]  # Tokens, and their log probability.


class Engine(Protocol):
    folder: Path
    takes_short_windows: bool

    def encode(self, features: Samples) -> Any:
        """Run the encoder on a log-Mel spectrogram of shape (1, bands, frames)."""

    def decode(self, encoded: Any, prompt: list[int], most: int, banned: Sequence[int]) -> list[Beam]:
        """Continue the prompt by at most `most` tokens, none of them `banned`. Best first."""


class QuantisedEngine:
    takes_short_windows = True

    def __init__(self, folder: Path, threads: int) -> None:
        import ctranslate2

        self.folder = folder
        self._view = ctranslate2.StorageView.from_array
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)

    def encode(self, features: Samples) -> Any:
        return self._model.encode(self._view(features))

    def decode(self, encoded: Any, prompt: list[int], most: int, banned: Sequence[int]) -> list[Beam]:
        # CTranslate2 generates at most half of `max_length`, and at most what the prompt leaves of it.
        length = max(2 * most, len(prompt) + most)
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=BEAMS,
            num_hypotheses=BEAMS,
            max_length=length,
            return_scores=True,
            suppress_tokens=[_USUAL_BANS, *banned],
        )
        return [(ids, mean * len(ids)) for ids, mean in zip(result.sequences_ids, result.scores, strict=True)]


class TorchEngine:
    takes_short_windows = False

    def __init__(self, folder: Path, device: str) -> None:
        import torch
        from transformers import WhisperForConditionalGeneration

        self.folder = folder
        precision = torch.float32 if device == "cpu" else torch.float16
        self._model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=precision, use_safetensors=True)
        self._model.to(device).requires_grad_(False)

    def encode(self, features: Samples) -> Any:
        import torch

        return self._model.get_encoder()(torch.from_numpy(features).to(self._model.device, self._model.dtype))[0]

    def decode(self, encoded: Any, prompt: list[int], most: int, banned: Sequence[int]) -> list[Beam]:
        import torch
        from transformers import GenerationMixin
        from transformers.modeling_outputs import BaseModelOutput

        # Whisper's own `generate` builds the prompt itself and gives no list of beams.
        result = GenerationMixin.generate(
            self._model,
            encoder_outputs=BaseModelOutput(encoded),
            decoder_input_ids=torch.tensor([prompt], device=encoded.device),
            num_beams=BEAMS,
            num_return_sequences=BEAMS,
            max_length=len(prompt) + most,
            suppress_tokens=[*(self._model.generation_config.suppress_tokens or ()), *banned],
            return_dict_in_generate=True,
            output_scores=True,
        )
        end = self._model.generation_config.eos_token_id
        texts = [[token for token in row if token != end] for row in result.sequences[:, len(prompt) :].tolist()]
        return [(ids, mean * (len(ids) + 1)) for ids, mean in zip(texts, result.sequences_scores.tolist(), strict=True)]
