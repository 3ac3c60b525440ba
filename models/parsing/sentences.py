"""Cutting normalised text into sentences."""

import re
from collections.abc import Iterator

# Longer stretches are cut, which keeps the time linear in the text's length whatever it holds.
LONGEST = 300

_MARKS = re.compile(
    r"""(?P<open>[「『(]) | (?P<close>[」』)])
      | (?P<stop>[。!?]+[」』)]*)
      | (?P<line>[\n\r\u2028\u2029])
      | (?P<space>(?<=[)」>た])\ +(?![がをにはのでとも\d]\D?[、\ ]))  # Some feeds have spaces for full stops.
    """,
    re.VERBOSE,
)
_SCORELINE = re.compile(r"\s*[◆◇■□●▽▼<][^。\n]{0,40}?\d[-―−–—‐]\d[^。\n ]{0,60} ")
_QUOTED_ON = re.compile(r"[とっなのがをはもでにや、(]")


def split_sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset. A quotation stays within the sentence that quotes it."""
    start = 0
    for end in (*_ends(text), len(text)):
        if header := _SCORELINE.match(text, start, end):
            yield from _pieces(text, start, header.end())
            start = header.end()
        yield from _pieces(text, start, end)
        start = end


def _ends(text: str) -> Iterator[int]:
    closed_at = 0
    for mark in _MARKS.finditer(text):
        if mark.lastgroup == "open":
            closed_at = max(closed_at, _closing(text, mark.start()))
        elif mark.lastgroup == "line" or (mark.lastgroup != "close" and _ends_sentence(text, mark, closed_at)):
            yield mark.end()


def _closing(text: str, opening: int) -> int:
    """Where the bracket closes; one that never does holds nothing together."""
    return text.find({"「": "」", "『": "』", "(": ")"}[text[opening]], opening, opening + LONGEST // 2)


def _ends_sentence(text: str, mark: re.Match[str], closed_at: int) -> bool:
    if mark.end() <= closed_at:
        return False
    if mark[0][-1] in "」』)":
        return not _QUOTED_ON.match(text, mark.end())
    return mark[0][-1] in " 。" or not text.startswith(("と", "って"), mark.end())


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    while start < end:
        stop = end if end - start <= LONGEST else _pause_before(text, start, start + LONGEST)
        piece = text[start:stop]
        if stripped := piece.strip():
            yield start + len(piece) - len(piece.lstrip()), stripped
        start = stop


def _pause_before(text: str, start: int, limit: int) -> int:
    return max(text.rfind(mark, start + LONGEST // 2, limit) for mark in "。、 ") + 1 or limit
