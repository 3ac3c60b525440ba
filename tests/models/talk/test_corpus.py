import gzip
import json

import pytest

from models.errors import ModelError
from models.talk.corpus import Pair, read_pairs, read_sentences
from models.talk.examples import Stance, chat_examples, paper_examples

LINES = ["こんにちは", "犬が好きです", "犬はかわいいですよね"]
PAIRS = [Pair("", LINES[0], LINES[1]), Pair(*LINES)]


def write(path, *turns):
    path.write_text(json.dumps({"utterances": [{"speaker": who, "text": text} for who, text in turns]}), "utf-8")
    return path


def test_json_lines_may_be_gzipped_and_have_a_mark_and_blank_lines(tmp_path):
    record = json.dumps({"utterances": [{"text": line} for line in LINES]})
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(f"\ufeff{record}\r\n\r\n".encode()))
    assert read_pairs([tmp_path / "a.jsonl.gz"]) == PAIRS


def test_real_persona_chat_is_read_as_published(tmp_path):
    utterances = [{"utterance_id": at, "interlocutor_id": "AB"[at % 2] * 2, "text": t} for at, t in enumerate(LINES)]
    (tmp_path / "00001.json").write_text(json.dumps({"dialogue_id": 1, "utterances": utterances}, indent=2))
    assert read_pairs([tmp_path]) == PAIRS


def test_masks_and_nicknames_are_never_learned(tmp_path):
    turns = [
        ("もち", "**やあ**"),
        ("きなこ", "<AA>さんは、元気?"),
        ("もち", "＊＊に住んでいます"),
        ("きなこ", "もちさん、いいね"),
    ]
    assert read_pairs([write(tmp_path / "a.jsonl", *turns)]) == [Pair("", "やあ", "元気?")]


def test_among_three_people_only_an_addressed_line_is_a_reply(tmp_path):
    path = write(tmp_path / "a.jsonl", ("あ", "雨だ"), ("い", "眠い"), ("う", "@あ 傘ある?"))
    assert read_pairs([path]) == [Pair("", "雨だ", "傘ある?")]


def test_articles_and_sentence_lists_give_sentences(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "題", "body": "甲。乙。"}\n{"sentences": ["丙。"]}', "utf-8")
    assert list(read_sentences([tmp_path / "a.jsonl"])) == ["題", "甲。", "乙。", "丙。"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'{"utterances": []}\n{"lines": []}', "line 2.*utterances"), ("こんにちは".encode("cp932"), "not UTF-8")],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(ModelError, match=message):
        read_pairs([tmp_path / "a.jsonl"])


@pytest.mark.parametrize(
    ("reply", "stance", "learned"),
    [
        ("ねこはかわいいですよね。私も飼っています。", Stance.ECHO, "0はかわいいですよね。"),
        ("そうなんですね。癒されますね。", Stance.REMARK, "癒されますね。"),
        ("私もです。猫はかわいいですよね。", Stance.ECHO, "0はかわいいですよね。"),
        ("何色ですか", Stance.ASK, "何色ですか?"),
        ("いいですね。", Stance.STOCK, "いいですね。"),
        ("私は犬派です。", Stance.TELL, "私は犬派です。"),
    ],
)
def test_a_reply_is_cut_to_its_listening_part_and_points_at_repeated_nouns(reply, stance, learned):
    [example] = chat_examples([Pair("", "猫が好きです", reply)])
    assert example.stance == stance
    assert "".join(str(piece) if isinstance(piece, int) else piece.surface for piece in example.reply) == learned


def test_the_papers_filter_drops_short_nounless_and_lettered_pairs():
    replies = ["こんにちは", "とてもよく分かります", "猫は3匹います", "猫はかわいいですね"]
    [kept] = paper_examples([Pair("", "猫が好きです", reply) for reply in replies])
    assert "".join(token.surface for token in kept.reply) == replies[-1]
