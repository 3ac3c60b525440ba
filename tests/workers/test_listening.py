import sys

import pytest

from knowledge.articles import Article
from knowledge.domain.pack import load_pack
from knowledge.errors import GaiyaError
from knowledge.feeds.items import Document, Item
from knowledge.index import NewsIndex
from knowledge.stories import Reader
from models.speech.records import UnheardError
from tests.fakes import NOW, deliver, make_turn, stored_anywhere
from tests.publisher import Page, Site, redirect
from tests.speech import FakeTranscriber
from workers import listening
from workers.listening import EXCUSES, Listener, download, hear_file
from workers.records import MAX_AUDIO_BYTES, ChannelSettings
from workers.settings import Settings
from workers.shelving import Shelver
from workers.store.feeds import IMPORTS, FeedStore
from workers.store.history import History
from workers.store.turns import TurnQueue

PACK = load_pack("npb")
TIGERS = "阪神がサヨナラ勝ち", "阪神は九回に森下が適時打を放ち、3―2で中日を下した。"
HAWKS = "ソフトバンクが零封", "ソフトバンクは六回に栗原がソロを放ち、1―0で西武を下した。"


@pytest.fixture
def transcriber():
    return FakeTranscriber()


@pytest.fixture
def listener(redis, transcriber):
    """The address of a recording is its content."""
    return Listener(redis, Settings(), "cpu", transcriber=transcriber, fetch=lambda url: url.strip().encode())


@pytest.fixture
def site():
    with Site() as site:
        yield site


def speak(redis, words, **fields):
    turn = make_turn("", audio_url=words, **fields)
    TurnQueue(redis).accept(turn, limit=10)
    return turn.id


def publish(redis, feed, *reports):
    items = [Item(Article(title, title, body, NOW)) for title, body in reports]
    Shelver(redis, Reader(PACK)).shelve(feed, Document(items=items), NOW, first_fetch=False)


def test_a_heard_turn_goes_to_the_turn_workers_with_its_words(redis, listener):
    turn_id = speak(redis, "阪神勝った?")
    assert not TurnQueue(redis).has_work()
    listener.hear_turn(turn_id)
    assert [claim.turn.utterance.text for claim in TurnQueue(redis).claim(5)] == ["阪神勝った?"]


def test_silence_ends_the_turn_with_its_own_excuse(redis, listener):
    listener.hear_turn(speak(redis, " "))
    [parcel] = deliver(redis)
    assert (parcel.result.outcome, parcel.result.reply.text) == ("unheard", EXCUSES["silent"])
    assert not TurnQueue(redis).has_work()


def test_a_crash_of_the_model_still_ends_the_turn(redis, listener, transcriber):
    transcriber.listen = lambda *_: 1 / 0
    listener.hear_turn(speak(redis, "阪神勝った?"))
    assert [parcel.result.outcome for parcel in deliver(redis)] == ["failed"]


def test_a_turn_is_heard_once_and_a_deleted_one_never(redis, listener, transcriber):
    kept, deleted = speak(redis, "阪神勝った?"), speak(redis, "ないしょの話")
    History(redis).forget_messages([deleted])
    for turn_id in (kept, kept, deleted):
        listener.hear_turn(turn_id)
    assert len(transcriber.hints) == 1
    assert not stored_anywhere(redis, "ないしょ")


def test_only_names_that_the_server_can_see_are_expected(redis, listener, transcriber):
    FeedStore(redis).add("s", "https://example.com/feed", NOW)
    publish(redis, FeedStore(redis).states("s")[0].feed, TIGERS)
    publish(redis, IMPORTS, HAWKS)
    for server in ("s", "other"):
        listener.hear_turn(speak(redis, "どうだった?", server=server, channel=server))
    assert [{"森下", "栗原"} & {*hint.words} for hint in transcriber.hints] == [{"森下", "栗原"}, {"栗原"}]


@pytest.mark.parametrize(("team", "first"), [("tigers", "森下"), ("hawks", "栗原")])
def test_names_of_the_channels_team_are_expected_first(redis, listener, transcriber, team, first):
    publish(redis, IMPORTS, TIGERS, HAWKS)
    listener.hear_turn(speak(redis, "どうだった?", settings=ChannelSettings(teams=(team,))))
    assert next(word for word in transcriber.hints[0].words if word in ("森下", "栗原")) == first


def test_a_download_gives_the_bytes(site):
    site["/a.ogg"] = b"OggS"
    assert download(site.url("/a.ogg", "127.0.0.1")) == b"OggS"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (Page(status=404), "unreachable"),
        (redirect("/b.ogg"), "unreachable"),
        (Page(stalls=True), "unreachable"),
        (Page(bytes(MAX_AUDIO_BYTES + 1)), "too_large"),
    ],
)
def test_a_download_keeps_to_its_limits(site, monkeypatch, page, cause):
    if page.stalls:
        monkeypatch.setattr(listening, "DOWNLOAD_SECONDS", 0.05)
    site["/a.ogg"], site["/b.ogg"] = page, b"OggS"
    with pytest.raises(UnheardError) as caught:
        download(site.url("/a.ogg", "127.0.0.1"))
    assert caught.value.cause == cause


def test_voice_that_is_off_says_so(redis):
    with pytest.raises(GaiyaError, match="GAIYA_VOICE_MODEL"):
        Listener(redis, Settings(voice_model="off"), "cpu")


def test_a_bad_model_names_its_setting(redis, tmp_path):
    with pytest.raises(GaiyaError, match=r"GAIYA_VOICE_MODEL: .* not a Whisper checkpoint"):
        Listener(redis, Settings(voice_model=str(tmp_path)), "cpu")


def test_a_missing_extra_is_named(redis, monkeypatch):
    monkeypatch.setitem(sys.modules, "models.speech.whisper", None)
    with pytest.raises(GaiyaError, match=r"\[voice\]"):
        Listener(redis, Settings(), "cpu")


def test_a_file_is_heard_or_refused_by_name(tmp_path, monkeypatch, transcriber):
    monkeypatch.setattr(listening, "load_transcriber", lambda *_: transcriber)
    path, surroundings = tmp_path / "a.ogg", (Settings(device="cpu"), NewsIndex(PACK), None, NOW)
    path.write_bytes("阪神勝った?".encode())
    assert hear_file(path, *surroundings) == "阪神勝った?"
    path.write_bytes(bytes(MAX_AUDIO_BYTES + 1))
    with pytest.raises(GaiyaError, match=r"a\.ogg: .* too large.* 5 MB"):
        hear_file(path, *surroundings)
