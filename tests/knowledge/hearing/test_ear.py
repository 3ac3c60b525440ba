import pytest

from knowledge.domain.pack import Pack, load_pack
from knowledge.errors import GaiyaError
from knowledge.hearing.ear import Ear
from knowledge.hearing.expectation import Expected
from models.speech.records import Guess, UnheardError

PEOPLE = {"近本": 3, "才木": 3, "戸郷": 2, "大津": 2, "栗原": 2, "蛭間": 1} | {f"選手{n}": 1 for n in range(150)}
TODAY = Expected(PEOPLE, {"早実": 1}, {"早実": 1, "ドーピング": 1})
NOTHING = Expected({}, {}, {})


@pytest.fixture(scope="module")
def ear():
    return Ear(load_pack("npb"))


def hear(ear, guesses, expected, in_kana=()):
    return ear.hear(lambda hint: [Guess(text, -1) for text in in_kana] if hint.in_kana else guesses, expected)


@pytest.mark.parametrize(
    ("misheard", "meant"),
    [
        ("今日の半身どうだった？", "今日の阪神どうだった?"),
        ("地下元打った？", "近本打った?"),
        ("再起何回まで投げた。", "才木何回まで投げた?"),
        ("大津共同だった。", "大津今日どうだった?"),
        ("中日カッター", "中日勝った?"),
        ("巨人の価値投手は誰", "巨人の勝ち投手は誰?"),
        ("栗原のホームダン何号", "栗原のホームラン何号?"),
        ("昨日のソウジツどこに勝った", "昨日の早実どこに勝った?"),
        ("マイケンどうだった", "マエケンどうだった?"),
    ],
)
def test_names_and_terms_are_mended_by_their_sound(ear, misheard, meant):
    assert hear(ear, [Guess(misheard, -2)], TODAY) == meant


@pytest.mark.parametrize(
    "text",
    [
        "明日は都合が悪いんだ",
        "昼間は暑かったね",
        "新しいグローブを買った",
        "最近仕事が忙しくて",
        "最近の阪神どう?",
        "栗原の21号はいつ?",
        "阪神が3-2で勝ったってほんと?",
        "ゴンザレスはどこの国の人?",
    ],
)
def test_what_makes_sense_is_left_alone(ear, text):
    assert hear(ear, [Guess(text, -0.5)], TODAY) == text


def test_the_news_decides_between_names_that_sound_alike(ear):
    heard = [hear(ear, [Guess("サイトウ打った")], Expected({name: 1}, {}, {})) for name in ("斎藤", "斉藤")]
    assert heard == ["斎藤打った?", "斉藤打った?"]


def test_the_pass_in_kana_restores_sounds_that_the_words_lost(ear):
    guesses = [Guess("昨日の掃除どこに勝った?", -1)]
    assert hear(ear, guesses, TODAY, ["きのうのそうじつどこにかった"]) == "昨日の早実どこに勝った?"
    assert "早実" not in hear(ear, [Guess("昨日の掃除は疲れた", -1)], TODAY, ["きのうのそうじはつかれた"])


def test_a_guess_that_broke_off_does_not_shorten_the_question(ear):
    question = "去年の日本シリーズのMVP誰?"
    guesses = [Guess(question, -1), Guess("去年の日本シリーズの", -4)]
    assert hear(ear, guesses, TODAY, ["きょねんのにほんしりーずの"]) == question


def test_a_name_heard_as_a_number_is_mended_and_a_number_stays(ear):
    assert hear(ear, [Guess("今日6点勝った", -2)], TODAY, ["きょうろってかった"]) == "今日ロッテ勝った?"
    assert hear(ear, [Guess("栗原の2,000本目はいつ?", -1)], TODAY) == "栗原の2000本目はいつ?"


def test_a_nickname_is_expected_when_its_bearer_is_in_the_news(ear):
    guesses = [Guess("ジョー打った?", -2), Guess("今日打った?", -0.2)]
    heard = [hear(ear, guesses, Expected({name: 1}, {}, {})) for name in ("城島", "栗原")]
    assert heard == ["ジョー打った?", "今日打った?"]


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("才木完封した", True),
        ("相手どこ", True),
        ("阪神強いなあ", False),
        ("今日は疲れた", False),
        ("ありがとう", False),
    ],
)
def test_a_question_gets_its_mark_and_a_remark_does_not(ear, text, asks):
    guesses = [Guess(f"{text}。", -1), Guess(f"{text}?", -4)]
    assert hear(ear, guesses, TODAY) == text + "?" * asks


def test_a_lesser_guess_wins_if_it_fits_the_domain(ear):
    guesses = [Guess("今日の都合どうだった?", -2.0), Guess("今日のとごどうだった?", -3.5)]
    assert hear(ear, guesses, TODAY) == "今日の戸郷どうだった?"


@pytest.mark.parametrize(
    "guesses",
    [
        [],
        [Guess("…")],
        [Guess("ご視聴ありがとうございました"), Guess("阪神")],
        [Guess("阪神勝った?", -9, -2.0)],
    ],
)
def test_no_question_is_made_of_what_whisper_doubts_or_invents(ear, guesses):
    with pytest.raises(UnheardError):
        hear(ear, guesses, TODAY)


def test_no_question_is_made_of_gibberish(ear):
    with pytest.raises(UnheardError):
        hear(ear, [Guess("何が脱いかね、ごとみさ。", -9, -0.65)], TODAY, ["なぜがぬいくなねんののみさ"])


def test_a_long_recording_is_transcribed_once(ear):
    hints = []
    text = "昨日は仕事が忙しくて試合を見られなかったんだけど、" * 3 + "阪神勝った?"
    assert ear.hear(lambda hint: hints.append(hint) or [Guess(text)], TODAY) == text
    assert len(hints) == 1


@pytest.mark.parametrize("text", ["ー", "ッ", "ァァ", "x\0y", "ンャ", "ヶ月", "ヴァー", "𠮷", "2", "ゎ", "阪神" * 100])
def test_an_odd_transcript_is_heard_or_called_unclear(ear, text):
    try:
        outcome = hear(ear, [Guess(text)], NOTHING)
    except UnheardError as error:
        outcome = error.cause
    assert outcome


def test_a_pack_with_no_names_or_sentences_still_hears(tmp_path):
    assert hear(Ear(Pack("empty", tmp_path)), [Guess("クリハラどうだった", -3)], TODAY) == "栗原どうだった?"


@pytest.mark.parametrize("line", ["sentences = 3", 'sentences = "{tema}どう?"', 'sentences = "{team どう?"'])
def test_a_fault_in_a_packs_speech_file_names_the_file(tmp_path, line):
    (tmp_path / "speech.toml").write_text(line, "utf-8")
    with pytest.raises(GaiyaError, match=r"speech\.toml"):
        Ear(Pack("faulty", tmp_path))
