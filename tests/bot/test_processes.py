"""Gaiya as people start it: real processes, real weights, and a Discord and a feed on loopback."""

import asyncio
import os
import signal
import subprocess
from collections import Counter
from datetime import timedelta

import psutil
import pytest

from benchmarks.faults import count, run_faults
from benchmarks.rig.loopback import Post
from benchmarks.rig.stack import running_stack, sample_week
from workers.clock import system_clock
from workers.store.idle import IdleTimers
from workers.supervisor import gaiya_command

SERVER, CHANNEL, FAN = 1, 2, 3


def gaiya(*words, input="", **environment):
    return subprocess.run(
        gaiya_command(*words), input=input, env=os.environ | environment, capture_output=True, text=True
    )


def survivors(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


async def test_run_answers_chats_and_posts_news_and_ctrl_c_leaves_nothing_behind():
    async with running_stack({SERVER: [CHANNEL]}, sample_week()) as stack:
        await stack.until_ready()
        discord = stack.discord
        answer = await discord.answer_to(await discord.mention(CHANNEL, "この前の阪神の先発誰？", user=FAN))
        assert "-# [外野日報" in answer.content
        chat = await discord.answer_to(await discord.mention(CHANNEL, "カレーが好きなんだよね", user=FAN))
        assert "-#" not in chat.content
        assert "すみません" not in chat.content

        await discord.answer_to(await discord.command(CHANNEL, "gaiya setup", teams="ソフトバンク"))
        await discord.answer_to(await discord.command(CHANNEL, "gaiya channel", quiet_until=0))
        IdleTimers(stack.redis).restart(
            str(SERVER), str(CHANNEL), minutes=10, now=system_clock() - timedelta(minutes=10)
        )
        assert "-# [外野日報" in (await discord.answer_to(None)).content

        doctor = await asyncio.to_thread(gaiya, "doctor", **stack.environment)
        assert [line.split()[0] for line in doctor.stdout.splitlines()] == ["ok"] * 7

        children = stack.parts()
        stack.process.send_signal(signal.SIGINT)
        assert await asyncio.to_thread(stack.process.wait) == 0
        assert (len(children), survivors(children)) == (4, [])
        assert not any(secret in stack.log for secret in ("カレー", stack.environment["DISCORD_TOKEN"], "Traceback"))


async def test_a_second_copy_stands_by_and_takes_over():
    async with running_stack({SERVER: [CHANNEL]}, [], command=gaiya_command("bot")) as stack:
        await stack.until(lambda: stack.discord.logins)
        second = await asyncio.create_subprocess_exec(
            *gaiya_command("bot"), env=stack.environment, stderr=subprocess.PIPE
        )
        try:
            assert b"standing by" in await second.stderr.readline()
            assert stack.discord.logins == 1
            stack.process.terminate()
            assert b"Connected to Discord" in await second.stderr.readline()
        finally:
            second.terminate()
        assert await second.wait() == 0


async def test_a_wrong_token_is_one_line():
    async with running_stack({}, [], {"DISCORD_TOKEN": "wrong"}) as stack:
        assert await asyncio.to_thread(stack.process.wait) != 0
        assert [line[:38] for line in stack.log.splitlines() if '"info"' not in line] == [
            "gaiya: Discord rejected DISCORD_TOKEN;"
        ]


def test_with_no_token_run_is_the_demo_and_sigterm_leaves_nothing_behind(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(gaiya_command("run"), text=True, bufsize=1, **pipes) as demo:
        demo.stdin.write("昨日のDeNA何点取った？\n\nカレーが好きなんだよね\n")
        answer, source, chat = (demo.stdout.readline() for _ in range(3))
        children = psutil.Process(demo.pid).children()
        demo.terminate()
        assert demo.wait() == 0
        assert "To go live" in demo.stderr.read()
    assert ("DeNA" in answer, source[:14], bool(chat.strip())) == (True, "  [sample 7/4 ", True)
    assert (len(children), survivors(children)) == (2, [])
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("words", "environment", "advice"),
    [
        (["bot"], {}, "DISCORD_TOKEN is not set"),
        (["run"], {"DISCORD_TOKEN": "a", "REDIS_URL": "unix:///nowhere/redis.sock"}, "check REDIS_URL"),
        (["status"], {"REDIS_URL": "localhost"}, "Bad setting REDIS_URL"),
        (["run"], {"GAIYA_TURN_WORKERS": "many"}, "Bad setting GAIYA_TURN_WORKERS"),
        (["run"], {"DISCORD_TOKEN": "a", "GAIYA_DOMAIN": "curling"}, "curling"),
        (["ingest", "missing.jsonl"], {}, "missing.jsonl"),
        (["restore", "."], {}, "Is a directory"),
    ],
)
def test_a_mistake_is_one_clear_line(words, environment, advice):
    result = gaiya(*words, **environment)
    [line] = result.stderr.splitlines()
    assert (result.returncode > 0, advice in line, result.stdout) == (True, True, "")


def test_the_invitation_asks_for_the_least_permissions():
    least = 1 << 10 | 1 << 11 | 1 << 16 | 1 << 38
    assert (
        gaiya("invite", "42")
        .stdout.strip()
        .endswith(f"client_id=42&scope=bot+applications.commands&permissions={least}")
    )


async def test_no_reply_is_lost_doubled_or_reordered_while_everything_fails():
    result = await run_faults(turns=200, channels=10, rate=14, kill_every=2, workers=1, seed=1)
    assert {"turns killed", "gateway dropped", "redis killed", "bot killed", "503"} <= result.faults.keys()
    assert result.accepted > 150
    assert (result.lost, result.doubled, result.out_of_order) == (0, 0, 0)


def test_the_fault_count_sees_each_kind_of_fault():
    posts = [Post(CHANNEL, cause, {"content": ""}, 0) for cause in (2, 1, 4, 4)]
    result = count(4, {1, 2, 3, 4}, posts, Counter())
    assert (result.lost, result.doubled, result.out_of_order) == (1, 1, 1)
