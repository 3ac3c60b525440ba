import json
import re
import shutil
import subprocess
import sys
from base64 import b64encode
from datetime import timedelta
from pathlib import Path

import pytest
from aiohttp.test_utils import TestClient, TestServer
from playwright.async_api import async_playwright, expect
from prometheus_client.parser import text_string_to_metric_families
from typer.testing import CliRunner

from bot.cli.main import app
from bot.ops.web import StatusSite
from tests.fakes import NOW, FakeClock, deliver, make_turn, run_jobs, said
from workers.queues import POLL_FEEDS, Queues
from workers.status import read_status
from workers.store.feeds import FeedStore
from workers.store.presence import Presence
from workers.store.turns import TurnQueue

HOSTILE_FEED = "https://user:hunter2@example.com/feed?<script>alert(1)</script>[red]"


@pytest.fixture
def busy(redis):
    """Twenty turns delivered, one of them slowly, and one waiting; a turn worker and no other part."""
    queue = TurnQueue(redis)
    for milliseconds in [15] * 19 + [900]:
        turn = make_turn(at=NOW - timedelta(milliseconds=milliseconds))
        queue.accept(turn, limit=99)
        queue.finish({turn.id: said("はい")})
    deliver(redis)
    queue.accept(make_turn(at=NOW - timedelta(seconds=7)), limit=99)
    Presence(redis).beat("turns", "cpu", NOW - timedelta(seconds=2))
    FeedStore(redis).set_operator_feeds([HOSTILE_FEED], NOW)


@pytest.fixture
def gaiya(redis, redis_url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_url)
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False).stdout


def site(redis, token=None):
    return TestClient(TestServer(StatusSite(redis, token, FakeClock()).application()))


def test_the_status_reports_queues_workers_traffic_and_problems(redis, busy):
    status = read_status(redis, NOW)
    assert (status.queues[0].depth, status.queues[0].oldest_seconds) == (1, 7)
    assert [(w.queue, w.device, w.heartbeat_seconds, w.alive) for w in status.workers] == [("turns", "cpu", 2, True)]
    assert (status.turns_per_minute, status.shares) == (5, {"chat": 1})
    assert 10 < status.latency_ms["p50"] <= 20
    assert 500 < status.latency_ms["p99"] <= 1000
    assert status.problems == ["The gateway is absent.", "No feeds worker is alive."]
    assert not read_status(redis, NOW + timedelta(seconds=30)).workers[0].alive


def test_the_command_prints_tables_or_json_and_no_password(gaiya, busy):
    assert json.loads(gaiya("status", "--json"))["queues"][0]["depth"] == 1
    tables = gaiya("status")
    assert "No feeds worker is alive" in tables
    assert "hunter2" not in tables + gaiya("status", "--json")


def test_failed_jobs_can_be_listed_retried_and_cleared(redis, redis_url, gaiya):
    queue = Queues(redis)["feeds"]
    for _ in range(2):
        Queues(redis).enqueue(POLL_FEEDS, "an argument too many")
    run_jobs(redis, "feeds")
    rows = [line.split("\t") for line in gaiya("jobs", "list").splitlines()]
    assert [(row[2], row[4][:9]) for row in rows] == [("poll_feeds", "TypeError")] * 2
    gaiya("jobs", "retry", rows[0][0])
    gaiya("jobs", "clear")
    assert (queue.job_ids, gaiya("jobs", "list")) == ([rows[0][0]], "")
    info = [Path(sys.executable).with_name("rq"), "info", "--raw", "--serializer", "json", "--url", redis_url]
    assert "queue feeds 1" in subprocess.run(info, capture_output=True, text=True, check=True).stdout


async def test_metrics_cover_the_example_alerts(redis, busy):
    async with site(redis) as client:
        text = await (await client.get("/metrics")).text()
    samples = {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert samples["gaiya_turns_total", "chat"] == samples["gaiya_turn_seconds_bucket", "+Inf"] == 20
    assert samples["gaiya_turn_seconds_bucket", "0.02"] == 19
    alerts = (Path(__file__).parents[2] / "docs/alerts.yml").read_text()
    assert set(re.findall(r"gaiya_\w+", alerts)) <= {name for name, *_ in samples}


async def test_health_fails_with_its_reasons_and_nothing_can_be_written(redis, busy):
    async with site(redis) as client:
        response = await client.get("/healthz")
        assert (response.status, "gateway is absent" in await response.text()) == (503, True)
        assert (await client.post("/")).status == 405
        assert (await client.get("/", headers={"Host": "rebound.invalid"})).status == 403


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("", 401),
        ("Bearer nope", 401),
        ("Basic ###", 401),
        ("Bearer key", 200),
        (f"Basic {b64encode(b'me:key').decode()}", 200),
    ],
)
async def test_a_token_guards_every_page(redis, header, status):
    async with site(redis, "key") as client:
        for path in ("/", "/metrics", "/static/page.js"):
            assert (await client.get(path, headers={"Authorization": header})).status == status


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")
async def test_the_page_updates_itself_fits_a_phone_and_needs_nothing_from_outside(redis, busy):
    async with site(redis) as client, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests, errors = await browser.new_page(viewport={"width": 375, "height": 700}), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        await page.goto(str(client.make_url("/")))
        assert await page.locator("svg rect").count() == 3
        assert await page.locator("main script").count() == 0
        assert await page.evaluate("document.documentElement.scrollWidth") <= 375
        Presence(redis).beat("bot", "connected", NOW)
        await expect(page.locator("dd").first).to_have_text("connected", timeout=30_000)
        assert all(url.startswith(str(client.make_url("/"))) for url in requests)
        assert errors == []
        await client.close()
        await expect(page.locator("#health")).to_contain_text("These figures are old", timeout=30_000)
