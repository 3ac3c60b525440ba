import sys
import time
from datetime import timedelta

import psutil
import pytest

from workers import supervisor
from workers.supervisor import HOPELESS, UNAVAILABLE, Child, GaveUpError, Supervisor

BEAT_THEN_HANG = """
import os, time
from workers.clock import system_clock
from workers.store.connection import connect
from workers.store.presence import Presence
Presence(connect(os.environ["REDIS_URL"])).beat("turns", "cpu", system_clock())
time.sleep(600)
"""


def exiting(status, **options):
    return Child("part", ["sh", "-c", f"exit {status}"], **options)


def tend_until(boss, condition):
    for _ in range(3000):
        boss.tend()
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("The supervisor never got there.")


@pytest.fixture
def boss(redis, redis_url, monkeypatch):
    monkeypatch.setattr(supervisor, "FIRST_WAIT_SECONDS", 0.01)
    with Supervisor(redis, {"REDIS_URL": redis_url}) as running:
        yield running


def test_a_dying_child_is_restarted_after_ever_longer_waits(boss):
    child, waits = exiting(1, longest_wait=10), set()
    boss.children.append(child)
    tend_until(boss, lambda: waits.add(child.wait) or child.wait > 0.05)
    assert sorted(waits) == [0, 0.01, 0.02, 0.04, 0.08]


@pytest.mark.parametrize("status", [HOPELESS, UNAVAILABLE])
def test_an_essential_child_that_cannot_start_stops_everything(boss, status):
    boss.children.append(exiting(status))
    with pytest.raises(GaveUpError):
        tend_until(boss, lambda: False)


def test_an_outage_after_a_good_start_is_waited_out(boss):
    child = exiting(UNAVAILABLE, has_lived=True)
    boss.children.append(child)
    tend_until(boss, lambda: child.wait > 0.01)
    assert boss.children == [child]


def test_an_optional_child_that_cannot_start_is_dropped(boss, caplog):
    boss.children.append(exiting(HOPELESS, essential=False))
    tend_until(boss, lambda: not boss.children)
    assert "Carrying on without the part" in caplog.text


def test_a_hung_child_is_killed(boss, monkeypatch, caplog):
    monkeypatch.setitem(supervisor.PATIENCE, "turns", timedelta(0))
    child = Child("worker", [sys.executable, "-c", BEAT_THEN_HANG])
    boss.children.append(child)
    tend_until(boss, lambda: child.wait)
    assert "hung" in caplog.text
    assert "status -9" in caplog.text


def test_a_child_that_ignores_the_request_to_stop_is_not_left_behind(redis, monkeypatch, tmp_path):
    monkeypatch.setattr(supervisor, "STOP_SECONDS", 0.05)
    with Supervisor(redis, {}) as boss:
        boss.children.append(Child("deaf", ["sh", "-c", "trap '' TERM; touch deaf; exec sleep 600"]))
        tend_until(boss, (tmp_path / "deaf").exists)
        pid = boss.children[0].process.pid
    assert not psutil.pid_exists(pid)
