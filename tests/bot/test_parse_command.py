import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bot.cli.main import app

COMMAND = [sys.executable, "-m", "bot", "parse", "--json"]


def parse(*arguments, lines=None):
    return CliRunner().invoke(app, ["parse", *arguments], input=lines)


def test_each_line_gives_one_record_in_order():
    records = [
        json.loads(line) for line in parse("--json", lines="森下が打った。\n\n才木は打たれた。\n").stdout.splitlines()
    ]
    assert [record["text"] for record in records] == ["森下が打った。", "", "才木は打たれた。"]
    assert records[0]["frames"][0] == {
        "predicate": "打つ",
        "surface": "打っ",
        "important": True,
        "args": [{"case": "ガ", "text": "森下"}],
        "voice": "active",
        "negated": False,
        "planned": False,
    }
    assert records[2]["frames"][0]["args"] == [{"case": "ヲ", "text": "才木"}]


@pytest.mark.parametrize("saved", ["\ufeff森下が打った。\r\n", "森下が打った。"])
def test_input_as_editors_save_it(saved):
    assert parse("--json", lines=saved.encode()).stdout == parse("--json", "森下が打った。").stdout


def test_a_real_pipe_is_read_to_its_end():
    done = subprocess.run(COMMAND, input="森下が打った。\n".encode() * 40, capture_output=True, check=True)
    assert (len(done.stdout.splitlines()), done.stderr) == (40, b"")


def test_another_encoding_is_named():
    done = subprocess.run(COMMAND, input="森下が打った。".encode("cp932"), capture_output=True, check=False)
    assert (done.returncode > 0, b"not UTF-8" in done.stderr) == (True, True)


def test_events_that_are_only_named_show_on_request():
    text = "阪神が森下の適時打で先制した。"
    assert "[阪神 <ガ> 先制][適時打 <デ> 先制]" in parse(text).stdout
    assert "<ガ> 適時打]" not in parse(text).stdout
    assert "[森下 <ガ> 適時打]" in parse("--all", text).stdout
