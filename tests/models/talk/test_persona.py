import pytest

from models.talk import persona
from models.talk.text import hear
from models.tokens import tokenise


def may_say(text):
    tokens = tokenise(text)
    return persona.is_listening(tokens) and all(map(persona.is_sayable, tokens))


@pytest.mark.parametrize(
    "claim",
    [
        "昨日食べました。",
        "よく行きますね。",
        "行ってみたいです!",
        "会社員です。",
        "会社員ですね。",
        "猫が好きですね。",
        "あまり飲まないですね。",
        "おいしかったです!",
        "つい寝ちゃうんですよね。",
        "先週行きました楽しいですよね。",
        "ジムに通っているんですが、運動はしますか?",
        "うちの娘もそうですよね。",
        "私もそう思いますよね。",
        "はい、人間ですよ。",
        "3対2でしたね。",
        "大谷はすごいですね。",
        "ビールはおいしいですよね。",
    ],
)
def test_claims_of_a_life_and_facts_are_refused(claim):
    assert not may_say(claim)


@pytest.mark.parametrize(
    "reply",
    [
        "いいですね!どこへ行ったんですか?",
        "それは大変でしたね。",
        "おいしそうです!",
        "ゆっくり休んでくださいね。",
        "分かります。",
    ],
)
def test_a_listeners_replies_are_allowed(reply):
    assert may_say(reply)


@pytest.mark.parametrize(
    ("prompt", "reply", "is_fact"),
    [
        ("大谷が引退", "大谷が引退したんですね。", True),
        ("巨人が身売り", "巨人を売るんですね。", True),
        ("森がすごい", "森は遅いですよね。", True),
        ("母校が勝った", "母校が勝ったんですか?", True),
        ("大谷が引退", "引退は寂しいですね。", True),
        ("ホームラン見た", "ホームランは盛り上がりますよね!", False),
        ("大谷が心配", "大谷の怪我は大丈夫ですか?", True),
        ("大谷が好き", "大谷に注目しているんですね!", False),
        ("大谷が好き", "大谷のどんなプレーが好きですか?", False),
        ("餃子作った", "餃子を作ったんですね!", False),
    ],
)
def test_nothing_is_asserted_of_a_name_taken_from_the_user(prompt, reply, is_fact):
    echoed = [word for word in hear(prompt) if word.tokens]
    assert persona.states_fact(reply, echoed, {"巨人", "森"}) == is_fact


@pytest.mark.parametrize(
    ("line", "is_taboo"), [("エロ動画見た", True), ("闇バイトしたい", True), ("ピエロが嫌いな女の子", False)]
)
def test_taboo_words_match_whole_tokens(line, is_taboo):
    assert persona.is_taboo(tokenise(line)) == is_taboo


@pytest.mark.parametrize(
    ("noun", "may_echo"), [("陰毛", False), ("エロゲ", False), ("中国人", False), ("干し柿", True)]
)
def test_unfit_nouns_are_never_repeated(noun, may_echo):
    assert persona.may_echo(tokenise(noun)) == may_echo
