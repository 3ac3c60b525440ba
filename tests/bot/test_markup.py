import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.credits import show
from bot.gateway.markup import MAX_MESSAGE_CHARS, link, plain, render
from tests.fakes import NOW, make_turn
from workers.dialogue.records import Reply, Source
from workers.records import Result

hostile = st.text("あ1. \n\\*_~|`[]()<>@#-:/", max_size=60) | st.text(max_size=3000)


@given(hostile)
def test_no_markup_is_left_unescaped(text):
    bare = re.sub(r"\\.", "x", plain(text, 40))
    assert not re.search(r"[\\*_~|`\[\]<\n]|^[>#-]|@(?!\u200b|…)|://", bare)


def test_ordinary_news_is_left_as_it_is():
    assert plain("阪神が3-2で中日を下しました(7/5)。", 100) == "阪神が3-2で中日を下しました(7/5)。"


@pytest.mark.parametrize("url", [None, "javascript:alert(1)", "https://a.invalid/" + "x" * 600])
def test_only_web_addresses_of_sane_length_are_linked(url):
    assert link("記事", url) == "記事"


@given(hostile, hostile)
def test_any_reply_fits_a_message_and_keeps_its_source(text, outlet):
    source = Source("1", "", NOW, "https://a.invalid/1", outlet)
    content = render(make_turn(), Result.of(Reply("answer", text, (source,))))
    assert len(content) <= MAX_MESSAGE_CHARS
    assert content.endswith("(<https://a.invalid/1>)")


def test_a_source_from_another_year_says_so_and_cannot_drive_the_terminal():
    source = Source("1", "", NOW.replace(year=2007), "https://a.invalid/1")
    assert show(Reply("answer", "勝ち\x1b[2J", (source,)), NOW) == "勝ち[2J\n  [a.invalid 2007/7/5 https://a.invalid/1]"
