import json

from typer.testing import CliRunner

from bot.cli.main import app
from models.talk import house

LINES = ["猫が好きです", "猫はかわいいですよね", "犬も好きです", "犬もいいですね"]


def gaiya(command, **options):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_an_operator_trains_each_stage_and_talks_to_the_result(tmp_path, monkeypatch):
    dialogue = json.dumps({"utterances": [{"text": line} for line in LINES]})
    (tmp_path / "chats.jsonl").write_text(f"{dialogue}\n" * 6)
    gaiya("train vectors chats.jsonl --out run/word2vec.bin --epochs 1")
    gaiya("train blend run/word2vec.bin --out run/table --no-wordnet")
    report = gaiya("train generator chats.jsonl --table run/table --out own --valid chats.jsonl --epochs 1")
    assert report.startswith("perplexity ")
    few = {act: lines[:1] for act, lines in house.patterns().items()}  # All of them would take ten seconds.
    monkeypatch.setattr(house, "patterns", lambda: few)
    monkeypatch.setattr(house, "labelled_lines", lambda: [("猫が好き", "like")])
    gaiya("train acts own --epochs 1")
    assert sorted(path.name for path in (tmp_path / "own").iterdir()) == [
        "acts.safetensors",
        "generator.safetensors",
        "vectors.safetensors",
    ]

    replies = gaiya("generate", input="\ufeffおはよう\r\n\r\n猫が好き".encode(), env={"GAIYA_TALK_WEIGHTS": "own"})
    greeting, _, about_cats = replies.splitlines()
    assert greeting.startswith("おはようございます")
    assert "猫" in about_cats
