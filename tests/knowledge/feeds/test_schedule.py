from datetime import timedelta

from knowledge.feeds.errors import FeedError
from knowledge.feeds.schedule import FeedState
from tests.publisher import NOW

STATE, MINUTE = FeedState("https://me:secret@news.example/feed", NOW), timedelta(minutes=1)


def test_backoff_doubles_to_a_cap_and_never_gives_up():
    state, waits = STATE, []
    for _ in range(2000):
        state = state.failed(FeedError("forbidden", 403), NOW, 10 * MINUTE, 0)
        waits.append((state.next_try - NOW) / MINUTE)
    assert waits[:5] + waits[-1:] == [10, 20, 40, 80, 120, 120]
    assert state.last_error == "The site refused access (HTTP 403)."
    assert state.succeeded(NOW, 10 * MINUTE, 0).failed(FeedError("robots"), NOW, MINUTE, 0).next_try == NOW + MINUTE


def test_jitter_only_lengthens_a_wait():
    assert [STATE.succeeded(NOW, 10 * MINUTE, chance).next_try - NOW for chance in (0, 1)] == [10 * MINUTE, 12 * MINUTE]


def test_a_site_cannot_ask_for_more_than_a_day():
    error = FeedError("rate_limited", 429, retry_after=float("inf"))
    assert STATE.failed(error, NOW, MINUTE, 0).next_try == NOW + timedelta(days=1)


def test_the_label_hides_a_password():
    assert STATE.label == "https://news.example/feed"
