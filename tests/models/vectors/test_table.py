import numpy as np
import pytest

from models.errors import ModelError
from models.talk.weights import SHIPPED, VECTORS_FILE
from models.tokens import tokenise
from models.vectors.blend import Taxonomy
from models.vectors.table import VectorTable, unit
from models.vectors.training import blend_table


def vectors(*words):
    return dict(zip(words, unit(np.random.default_rng(0).normal(size=(len(words), 64)).astype("f")), strict=True))


def test_a_saved_table_keeps_each_direction(tmp_path):
    original = vectors("猫", "犬", "走る")
    VectorTable.compile(original).save(tmp_path / "table")
    table = VectorTable.load(tmp_path / "table")
    assert all(table.word(word) @ vector > 0.9999 for word, vector in original.items())
    assert not table.word("狸").any()


def test_a_phrase_is_read_by_longest_spans_and_lemmas():
    table = VectorTable.compile(vectors("猫", "高校", "野球", "高校野球", "中継"))
    assert table.spans(tokenise("高校野球中継")) == ["中継", "高校野球"]
    assert table.spans(tokenise("ねこ")) == ["猫"]


def test_only_nouns_are_blended_and_synonyms_share_a_row():
    plain = vectors("林檎", "は", "歯")
    words = {"apple": ["リンゴ", "苹果"], "tooth": ["は", "歯"]}
    taxonomy = Taxonomy({word: [name] for name in words for word in words[name]}, words, {})
    table = blend_table(plain, taxonomy, ratio=0.4, depth=2)
    assert table.index["苹果"] == table.index["リンゴ"]
    assert table.word("苹果") @ plain["林檎"] > 0.999
    assert table.word("は") @ plain["は"] > 0.999


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "table").write_text("猫 0.1 0.2")
    with pytest.raises(ModelError, match="no vector table"):
        VectorTable.load(tmp_path / "table")


def test_the_shipped_table_puts_the_papers_examples_together():
    table = VectorTable.load(SHIPPED / VECTORS_FILE)
    olive, cherry, tennis, swimming, loan = (
        table.phrase(tokenise(w)) for w in ("オリーブ", "さくらんぼ", "テニス", "水泳", "スイミング")
    )
    assert olive @ cherry > olive @ tennis + 0.2
    assert swimming @ loan > 0.9
