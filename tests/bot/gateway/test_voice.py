import pytest

from bot.gateway.phrases import say
from tests.fakes import run_jobs, stored_anywhere
from tests.speech import FakeTranscriber
from workers import jobs
from workers.listening import EXCUSES, Listener

QUESTION = "昨日のDeNA何点取った？"


@pytest.fixture
def voice(world):
    world.bot.context.store.presence.beat("voice", "cpu", world.clock())


@pytest.fixture
def seconds(world, monkeypatch):
    """Make every attachment a voice message, of the length in the returned list."""
    length, store = [3.0], world.env.backend.store_attachments

    def as_voice(*args):
        return [file | {"duration_secs": length[0], "waveform": ""} for file in store(*args)]

    monkeypatch.setattr(world.env.backend, "store_attachments", as_voice)
    return length


async def speak(world, way):
    recording = [("voice-message.ogg", b"audio")]
    if way == "dm":
        channel = world.fan.user.dm_channel
        await world.fan.send_dm(attachments=world.env.backend.store_attachments(channel.id, recording))
        return channel
    quoted = await world.ask("カレーが好きなんだよね") if way == "reply" else None
    message = await world.fan.send(world.channel, attachments=recording, reply_to=quoted)
    if way == "action":
        await world.fan.context_menu(world.channel, "Ask Gaiya", message)
    return world.channel


async def hear(world, words):
    fetch = lambda url: words.encode()  # noqa: E731
    jobs.listener.set(Listener(world.redis, world.settings, "cpu", transcriber=FakeTranscriber(), fetch=fetch))
    run_jobs(world.redis, "voice")
    await world.settle()


@pytest.mark.parametrize("way", ["dm", "reply", "action"])
async def test_a_voice_message_shows_what_was_heard_and_then_the_answer(world, news, voice, seconds, way):
    channel = await speak(world, way)
    await hear(world, QUESTION)
    heard, answer, source = channel.last_message.content.splitlines()
    assert heard.startswith("> 🎙 昨日のDeNA何点取った")
    assert ("DeNA" in answer, source) == (True, "-# sample 7/4")


async def test_silence_gets_a_clear_reply_and_no_invented_question(world, voice, seconds):
    channel = await speak(world, "dm")
    await hear(world, "")
    assert channel.last_message.content == EXCUSES["silent"]


async def test_without_a_voice_worker_the_bot_says_that_voice_is_off(world, seconds):
    assert (await speak(world, "dm")).last_message.content == say(None, "voice_is_off")


async def test_a_long_recording_is_refused_at_once(world, voice, seconds):
    seconds[0] = 31
    assert (await speak(world, "dm")).last_message.content == say(None, "voice_too_long")
    assert not stored_anywhere(world.redis, "voice-message")
