import subprocess
import sys

import msgspec
from hypothesis import example, given
from hypothesis import strategies as st

from models.parsing.records import Sentence
from models.parsing.sentences import LONGEST
from models.tokens import normalise

PIECES = [
    *"はがをにとものでへ、。・ 「」()【】!?\n\0\t-1何回点",
    *[
        "阪神",
        "中日大島",
        "森下",
        "選手",
        "投手",
        "打っ",
        "た",
        "れ",
        "ず",
        "する",
        "好投",
        "誰",
        "ちかもと",
        "3-2",
        "のは",
        "ため",
    ],
]
TEXTS = st.text(st.characters(), max_size=80) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def check_spans(sentence):
    text = sentence.text
    assert all(text[e.start : e.end] == e.text for e in sentence.entities)
    assert all(text[w.start : w.end] == w.surface for w in sentence.words)
    assert all(p.parent > i for i, p in enumerate(sentence.phrases[:-1]))
    for frame in sentence.frames:
        assert 0 <= frame.start <= frame.at < frame.end <= len(text)
        assert text.startswith(frame.surface, frame.at)
        assert all(text[a.start : a.end] == a.text for a in frame.arguments if a.end)


@given(TEXTS)
@example("\ud800が\0打った")
@example("ﾊﾝｼﾝ㌔…㍿")
def test_any_text_is_analysed_with_true_spans(analyser, text):
    for sentence in analyser.analyse(text):
        assert normalise(text).startswith(sentence.text, sentence.start)
        check_spans(sentence)
    check_spans(analyser.question(text))
    assert 0 <= analyser.domain_score(text) <= 1


def test_a_line_without_punctuation_is_read_whole_in_bounded_pieces(analyser):
    text = ("阪神が森下の一打で勝ち" * 10_000)[:100_000]
    sentences = analyser.analyse(text)
    assert "".join(sentence.text for sentence in sentences) == text
    assert max(len(sentence.text) for sentence in sentences) <= LONGEST


def test_texts_read_together_do_not_affect_each_other(analyser):
    texts = ["阪神の森下が先発した。", "", "森下は好調。七回に降板した。" * 20, "七回に降板した。"]
    assert analyser.analyse_all(texts) == [analyser.analyse(text) for text in texts]


def test_sentences_survive_msgpack(analyser):
    sentences = analyser.analyse("先発・能見は9回を2安打無失点の好投。")
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(sentences), type=list[Sentence]) == sentences


def test_packs_load_without_models_and_analysis_without_torch():
    code = """
import sys
from knowledge.domain.pack import load_pack
pack = load_pack("npb")
assert "models" not in sys.modules
from knowledge.domain.analyser import Analyser
Analyser(pack).analyse("阪神が勝った。")
assert not {"torch", "scipy", "nltk"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
