"""Both runtimes on a tiny Whisper made on the spot. They need the whole voice extra."""

import shutil
from pathlib import Path

import pytest
import torch
from tokenizers.pre_tokenizers import ByteLevel

from models.errors import ModelError
from models.speech.engines import BEAMS, TorchEngine
from models.speech.records import Hint
from models.speech.whisper import Whisper

transformers = pytest.importorskip("transformers")

QUESTION = Path(__file__).with_name("question.ogg").read_bytes()
SIZES = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
SPECIAL = "endoftext startoftranscript ja translate transcribe startoflm startofprev nospeech notimestamps"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model that must begin with "a", and for which each further "a" costs 4 nats."""
    folder, special = tmp_path_factory.mktemp("whisper"), [f"<|{name}|>" for name in SPECIAL.split()]
    vocabulary = {token: i for i, token in enumerate([*sorted(ByteLevel.alphabet()), *special])}
    end = vocabulary["<|endoftext|>"]
    ids = {"eos_token_id": end, "pad_token_id": end, "bos_token_id": end, "decoder_start_token_id": end + 1}
    parts = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in SIZES.items()}
    config = transformers.WhisperConfig(vocab_size=len(vocabulary), d_model=8, **ids, **parts)
    model = transformers.WhisperForConditionalGeneration(config)
    with torch.no_grad():
        model.model.decoder.layer_norm.weight.zero_()
        model.model.decoder.layer_norm.bias.fill_(1)
        model.proj_out.weight.zero_()
        model.proj_out.weight[end], model.proj_out.weight[vocabulary["a"]] = 2.0, 1.5
    model.generation_config = transformers.GenerationConfig(
        is_multilingual=True, suppress_tokens=[], begin_suppress_tokens=[end], lang_to_id={"<|ja|>": end + 2}, **ids
    )
    model.save_pretrained(folder)
    transformers.WhisperTokenizer(vocabulary, [], additional_special_tokens=special).save_pretrained(folder)
    transformers.WhisperFeatureExtractor().save_pretrained(folder)
    return folder


def test_both_runtimes_give_the_same_guesses(folder, tmp_path):
    for whisper in (Whisper.load(str(folder), tmp_path), Whisper(TorchEngine(folder, "cpu"))):
        guesses = whisper.listen(QUESTION, 30)(Hint(["虎"] * 100, "どう?"))
        assert len(guesses) == BEAMS
        assert [guess.text for guess in guesses[:2]] == ["a", "aa"]
        assert guesses[0].log_probability - guesses[1].log_probability == pytest.approx(4, abs=0.1)


def test_both_runtimes_keep_to_kana_when_asked(folder, tmp_path):
    for whisper in (Whisper.load(str(folder), tmp_path), Whisper(TorchEngine(folder, "cpu"))):
        guesses = whisper.listen(QUESTION, 30)(Hint(in_kana=True))
        assert guesses
        assert not any("a" in guess.text for guess in guesses)


def test_damaged_weights_are_one_line_and_leave_no_copy(folder, tmp_path):
    damaged = shutil.copytree(folder, tmp_path / "damaged")
    (damaged / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"^\S+ cannot be loaded: .+\.$"):
        Whisper.load(str(damaged), tmp_path / "cache")
    assert not any((tmp_path / "cache").iterdir())
