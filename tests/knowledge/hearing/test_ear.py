import pytest

from knowledge.domain.pack import Pack, load_pack
from knowledge.errors import GaiyaError
from knowledge.hearing.ear import Ear
from knowledge.hearing.expectation import Expected
from models.speech.records import Guess, UnheardError

PEOPLE = {"近本": 3, "才木": 3, "戸郷": 2, "大津": 2, "栗原": 2, "蛭間": 1} | {f"選手{n}": 1 for n in range(150)}
TODAY = Expected(PEOPLE, {"早実": 1, "ドーピング": 1})
NOTHING = Expected({}, {})


@pytest.fixture(scope="module")
def ear():
    return Ear(load_pack("npb"))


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
    assert ear.choose([Guess(misheard, -2)], TODAY) == meant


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
    assert ear.choose([Guess(text, -0.5)], TODAY) == text


def test_the_news_decides_between_names_that_sound_alike(ear):
    heard = [ear.choose([Guess("サイトウ打った")], Expected({name: 1}, {})) for name in ("斎藤", "斉藤")]
    assert heard == ["斎藤打った?", "斉藤打った?"]


def test_a_lesser_guess_wins_if_it_fits_the_domain(ear):
    guesses = [Guess("今日の都合どうだった?", -2.0), Guess("今日のとごどうだった?", -3.5)]
    assert ear.choose(guesses, TODAY) == "今日の戸郷どうだった?"


@pytest.mark.parametrize(
    "guesses",
    [[], [Guess("…")], [Guess("ご視聴ありがとうございました"), Guess("阪神")], [Guess("阪神勝った?", -9, -2.0)]],
)
def test_no_question_is_made_of_what_whisper_doubts_or_invents(ear, guesses):
    with pytest.raises(UnheardError):
        ear.choose(guesses, TODAY)


@pytest.mark.parametrize("text", ["ー", "ッ", "ァァ", "ンャ", "ヶ月", "ヴァー", "𠮷", "x\0y", "2", "ゎ", "阪神" * 100])
def test_any_transcript_comes_through(ear, text):
    assert ear.choose([Guess(text)], NOTHING)


def test_a_pack_with_no_names_or_patterns_still_hears(tmp_path):
    assert Ear(Pack("empty", tmp_path)).choose([Guess("クリハラどうだった", -3)], TODAY) == "栗原どうだった?"


@pytest.mark.parametrize("line", ["patterns = 3", 'patterns = ["{tema} どう"]', 'patterns = ["a | b"]'])
def test_a_fault_in_a_packs_speech_file_names_the_file(tmp_path, line):
    (tmp_path / "speech.toml").write_text(line, "utf-8")
    with pytest.raises(GaiyaError, match=r"speech\.toml"):
        Ear(Pack("faulty", tmp_path))
