import json
from pathlib import Path

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from models.errors import ModelError
from models.speech import checkpoint
from models.speech.records import Guess, Hint
from models.speech.whisper import Whisper

QUESTION = Path(__file__).with_name("question.ogg").read_bytes()
TASK = "<|startoftranscript|><|ja|><|transcribe|><|notimestamps|>"


class ScriptedEngine:
    """Spells in bytes, and answers with those of `texts` that have no banned token."""

    takes_short_windows = True

    def __init__(self, folder, *texts):
        self.folder, self.texts, self.prompts = folder, texts, []
        alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
        self.tokenizer = Tokenizer(models.BPE({letter: i for i, letter in enumerate(alphabet)}, []))
        self.tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        self.tokenizer.decoder = decoders.ByteLevel()
        self.tokenizer.add_special_tokens(["<|startofprev|>", "<|en|>", *TASK.replace("><", "> <").split()])
        self.tokenizer.save(str(folder / "tokenizer.json"))
        (folder / "preprocessor_config.json").write_text('{"feature_size": 80}')

    def encode(self, features):
        return features

    def decode(self, encoded, prompt, most, banned):
        assert len(prompt) + most <= 448
        self.prompts.append(self.tokenizer.decode(prompt, skip_special_tokens=False))
        spelled = [self.tokenizer.encode(text).ids for text in self.texts]
        return [(ids[:most], -3.0) for ids in spelled if {*ids}.isdisjoint(banned)]


def prompt_for(folder, hint):
    engine = ScriptedEngine(folder)
    Whisper(engine).listen(QUESTION, 30)(hint)
    return engine.prompts[0]


def test_no_hint_leaves_only_the_task(tmp_path):
    assert prompt_for(tmp_path, Hint()) == TASK


def test_the_likeliest_words_are_kept_and_go_last(tmp_path):
    prompt = prompt_for(tmp_path, Hint(["一", "二", *["他"] * 500, "末"], "どう?"))
    assert prompt.startswith("<|startofprev|>他、")
    assert prompt.endswith(f"二、一、どう?{TASK}")


def test_a_hint_gives_no_command(tmp_path):
    assert "<|en|>" not in prompt_for(tmp_path, Hint(["<|en|>"], "<|en|>"))


def test_empty_and_endless_guesses_are_dropped(tmp_path):
    speech = Whisper(ScriptedEngine(tmp_path, "", "あ" * 100, "虎")).listen(QUESTION, 30)
    assert speech(Hint()) == [Guess("虎", -3.0, -0.75)]


def test_a_transcript_in_kana_has_no_kanji_or_marks(tmp_path):
    speech = Whisper(ScriptedEngine(tmp_path, "虎", "とら?", "tora", "きゅうかい", "MVPは3ラン")).listen(QUESTION, 30)
    assert [guess.text for guess in speech(Hint(in_kana=True))] == ["きゅうかい", "MVPは3ラン"]


def make_checkpoint(folder, multilingual=True):
    folder.mkdir()
    for name in ("config.json", "tokenizer.json", "preprocessor_config.json", "model.safetensors"):
        (folder / name).write_text("{}")
    (folder / "generation_config.json").write_text(json.dumps({"is_multilingual": multilingual}))
    return str(folder)


def test_a_folder_that_is_no_checkpoint_says_what_it_lacks(tmp_path):
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        Whisper.load(str(tmp_path), tmp_path / "cache")


def test_a_model_for_english_is_refused(tmp_path):
    with pytest.raises(ModelError, match="does not know Japanese"):
        Whisper.load(make_checkpoint(tmp_path / "model", multilingual=False), tmp_path / "cache")


def test_a_model_is_converted_once_and_again_when_its_weights_change(tmp_path, monkeypatch):
    made, model = [], make_checkpoint(tmp_path / "model")
    monkeypatch.setattr(checkpoint, "_convert", lambda _, target: made.append(target.mkdir(parents=True)))
    first, again = (checkpoint.quantised(model, tmp_path / "cache") for _ in range(2))
    Path(model, "model.safetensors").write_text("other weights")
    assert first == again != checkpoint.quantised(model, tmp_path / "cache")
    assert len(made) == 2
