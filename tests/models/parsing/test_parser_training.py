import io
import tarfile

import pytest

from models.errors import ModelError
from models.parsing.model import load_model
from models.parsing.parser import Parser
from models.parsing.training import train_parser
from models.parsing.treebank import read_treebank

PHRASES = [("駅", "名詞", "で"), ("本", "名詞", "を"), ("読む", "動詞", ""), ("人", "名詞", "に"), ("会う", "動詞", "")]


def knp(first_parent):
    lines = ["# S-ID:s-1 KNP:5.0"]
    for (word, pos, particle), parent in zip(PHRASES, [first_parent, 2, 3, 4, -1], strict=True):
        relation = '<rel type="ヲ" target="本" sid="s-1" id="1"/>' * (word == "読む")
        lines += [f"* {parent}D", f"+ {parent}D {relation}", f"{word} {word} {word} {pos} 0"]
        lines += [f"{particle} {particle} {particle} 助詞 0"] * bool(particle)
    return "\n".join([*lines, "EOS\n"])


def archive(path, text):
    member = tarfile.TarInfo("train/a.knp")
    member.size = len(text.encode())
    with tarfile.open(path, "w:gz") as tar:
        tar.addfile(member, io.BytesIO(text.encode()))
    return path


def test_a_treebank_gives_spans_parents_and_arguments(tmp_path):
    (tree,) = read_treebank(archive(tmp_path / "t.tar.gz", knp(4)))
    assert [(tree.text[u.start : u.end], u.parent) for u in tree.phrases[:3]] == [("駅で", 4), ("本を", 2), ("読む", 3)]
    assert (tree.basics[2].verb, tree.basics[2].arguments) == ("読む", [("ヲ", 1)])


def test_the_2008_format_counts_parents_in_basic_phrases(tmp_path):
    lines = [
        "# S-ID:s KNP:2008/02/25",
        "* 1D",
        "駅 駅 駅 名詞 0",
        "+ 2D",
        "前 前 前 名詞 0",
        "* -1D",
        "集合 集合 集合 名詞 0",
        "EOS",
    ]
    (tree,) = read_treebank(archive(tmp_path / "t.tar.gz", "\n".join(lines)))
    assert [unit.parent for unit in tree.phrases] == [1, -1]


@pytest.mark.parametrize("parent", [2, 4])
def test_the_parser_attaches_as_its_treebank_does(tmp_path, parent):
    treebank = archive(tmp_path / "t.tar.gz", knp(parent) * 20)
    train_parser([treebank], ["本を読む。友達に会う。" * 5], tmp_path / "model.gz")
    model = load_model(tmp_path / "model.gz")
    assert Parser(model=model).sentence("駅で本を読む人に会う").phrases[0].parent == parent
    assert (model.valency("読む").transitive, model.valency("会う")[:2]) == (True, (False, True))


def test_a_wrong_file_is_named(tmp_path):
    (tmp_path / "wrong").write_text("not an archive")
    with pytest.raises(ModelError, match="wrong"):
        train_parser([tmp_path / "wrong"], [], tmp_path / "model.gz")
    with pytest.raises(ModelError, match="wrong"):
        load_model(tmp_path / "wrong")
