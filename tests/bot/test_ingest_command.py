import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app

SAMPLES = Path(__file__).parents[1] / "knowledge/feeds/samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
SAVINGS = {
    "as it is": lambda data: data,
    "CRLF and blank lines": lambda data: data.replace(b"\n", b"\r\n\r\n"),
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data if data.startswith(b"<") and b"UTF-8" in data else data,
    "letter case": lambda data: data.replace(b"pubDate", b"pubdate").replace(b"item", b"ITEM").replace(b"UTF", b"utf"),
}


def gaiya(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize("saving", SAVINGS)
def test_each_sample_gives_its_expected_articles_with_no_store(saving, tmp_path):
    for name in EXPECTED["files"]:
        Path(name).write_bytes(SAVINGS[saving]((SAMPLES / name).read_bytes()))
    result = gaiya("ingest", "--dry-run", "--json", *EXPECTED["files"])
    articles = map(json.loads, result.stdout.splitlines())
    for name, expected in EXPECTED["files"].items():
        first, *_ = [next(articles) for _ in range(expected["articles"])]
        assert first.items() >= EXPECTED["first_article"].items(), name
    assert (list(articles), result.exit_code, (tmp_path / "data").exists()) == ([], 0, False)


@pytest.fixture
def store(redis, redis_url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_url)


@pytest.mark.usefixtures("store")
def test_a_dry_runs_output_can_be_imported_and_bad_input_costs_nothing_else():
    lines = gaiya("ingest", "--dry-run", "--json", str(SAMPLES / "shared-guid.xml")).stdout
    Path("news.jsonl").write_text(f"oops\n{lines}", "utf-8")
    result = gaiya("ingest", "missing.xml", "news.jsonl")
    assert result.exit_code == 1
    missing, bad_line, summary = result.stderr.splitlines()
    assert (missing, summary) == ("gaiya: missing.xml: No such file or directory.", "news.jsonl: 2 new.")
    assert bad_line.startswith("news.jsonl: line 1: ")
    assert json.loads(gaiya("ingest", "--json", "news.jsonl").stdout)["known"] == 2
    assert gaiya("reanalyse").stderr == "Analysed 2 articles; 0 changed.\n"
