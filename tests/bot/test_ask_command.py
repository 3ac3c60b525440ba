import json

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.ask import ask
from knowledge.errors import GaiyaError
from knowledge.sample import SAMPLE_NEWS
from tests.news import at
from workers.dialogue.cases import read_cases
from workers.ingestion import Ingestion
from workers.settings import Settings

app = typer.Typer()
app.command()(ask)


def run(*arguments):
    return CliRunner().invoke(app, ["--news", str(SAMPLE_NEWS), *arguments], catch_exceptions=False)


def test_one_answer_with_its_source_and_explanation():
    result = run("阪神の先発は？", "--at", "2026-07-03", "--explain")
    assert result.stdout.startswith("先発の大竹は")
    assert "[sample 7/3 " in result.stdout
    assert "gap: who" in result.stderr
    assert "candidate: chance" in result.stderr


def test_cases_as_windows_saves_them_each_in_a_fresh_channel(tmp_path):
    cases = [
        {"id": "a", "at": "2026-06-30T23:00:00+09:00", "turns": ["阪神勝った？", "勝ち投手は？"]},
        {"id": 2, "turns": ["他には？"]},
    ]
    (tmp_path / "cases").write_text("\r\n\r\n".join(map(json.dumps, cases)), "utf-8-sig")
    first, second = map(json.loads, run("--cases", "cases").stdout.splitlines())
    assert first["sources"] == [{"id": "sample-006", "url": None, "published": "2026-06-30T22:04:00+09:00"}]
    assert (first["id"], first["kind"], second["id"], second["kind"]) == ("a", "answer", 2, "none")


@pytest.mark.parametrize(
    ("line", "message"), [('{"id": 1, "turns": []}', "line 2"), ('{"id": 1, "at": "noon", "turns": ["a"]}', "'noon'")]
)
def test_a_bad_case_is_named(tmp_path, line, message):
    (tmp_path / "cases").write_text(f"\n{line}")
    with pytest.raises(GaiyaError, match=message):
        read_cases(tmp_path / "cases", None)


def test_a_question_or_cases_must_be_given():
    with pytest.raises(GaiyaError, match="either a question, --audio FILE or --cases"):
        run()


def test_without_files_it_answers_from_the_store(redis, redis_url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_url)
    Ingestion(redis, Settings()).ingest(str(SAMPLE_NEWS), at("07-06 12:00"))
    result = CliRunner().invoke(app, ["阪神何対何？", "--json", "--at", "2026-07-05T23:00"], catch_exceptions=False)
    assert json.loads(result.stdout)["text"] == "阪神は広島に6-4で勝ちました。"
