import pytest

from models.parsing.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["勝った。", "負けた!", "なぜ?"],
        ["監督は「よく投げた。次も頼む」と話した。"],
        ["「勝つぞ!」と叫んだ。"],
        ["「閉じない括弧。", "次の文。"],
        ["◆甲6―0乙(30日、球場) ", "四回に先制した。"],
        ["<甲4-7乙>◇30日◇球場 ", "乙が逆転した。"],
        ["四回に先制した ", "九回に追いつかれた"],
        ["山田 太郎が満塁弾 川田は1失点"],
        ["見出し\n", "本文"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert list(split_sentences(text)) == [(text.index(sentence), sentence.strip()) for sentence in sentences]
