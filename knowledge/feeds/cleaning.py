"""A publisher's HTML as plain news text, without what `noise.toml` lists."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

from lxml import etree, html

from knowledge.feeds import limits

_NOISE = tomllib.loads(files(__package__).joinpath("noise.toml").read_text("utf-8"))


def _any_of(name: str, frame: str = "{}") -> re.Pattern[str]:
    return re.compile(frame.format("|".join(f"(?:{pattern})" for pattern in _NOISE[name])), re.IGNORECASE)


_CLASS = _any_of("classes", r"(?<![^\s_-])(?:{})(?![^\s_-])")
_SPONSORED_TITLE, _SPONSORED_CATEGORY = _any_of("sponsored_titles"), _any_of("sponsored_categories")
_LINK_HEADING, _LINE, _SPAN, _MORE = map(_any_of, ("link_headings", "lines", "spans", "more"))

_BLOCKS = {"p", "div", "br", "li", "tr", "dt", "dd", "blockquote", "section", "h1", "h2", "h3", "h4", "h5", "h6"}
_NOT_A_TAG = re.compile(r"<(?!/?[A-Za-z][A-Za-z0-9:]*[\s/>]|!--)")  # As in the scoreline <DeNA3-1広島>.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_SPACES = re.compile("[ \t\xa0]+")  # Not the full-width space, which headlines use in place of a full stop.
_TAIL = 150  # A "read more" is looked for in this many last characters.
_LINK_ORNAMENT = 6  # Characters that may stand beside a link in a line that is only a pointer, as in 【関連】.


class Body(NamedTuple):
    text: str
    cut_short: bool


def is_sponsored(title: str, categories: Iterable[str]) -> bool:
    return bool(_SPONSORED_TITLE.search(title)) or any(_SPONSORED_CATEGORY.fullmatch(c.strip()) for c in categories)


def visible(text: str) -> str:
    """Without control characters, which end MeCab's input early or turn a reply's text around."""
    return _INVISIBLE.sub("", text)


def clean_title(markup: str) -> str:
    return " ".join(_lines(_plain(markup, prune=False)))[: limits.TITLE_LENGTH]


def clean_html(markup: str) -> Body:
    return clean_text(_plain(markup, prune=True))


def clean_text(text: str) -> Body:
    """Keep the news in `text`, a paragraph a line."""
    lines = (_SPAN.sub("", line).strip() for line in _outside_link_lists(_lines(text[: limits.BODY_LENGTH])))
    news = whole = "\n".join(line for line in lines if line)
    while more := _MORE.search(news, max(0, len(news) - _TAIL)):
        news = news[: more.start()].rstrip()
    return Body(news, False) if news == whole else Body(_whole_sentences(news), True)


def _whole_sentences(teaser: str) -> str:
    """Drop a broken last sentence: cut before its ず or 予定, it would state the opposite of the article."""
    return teaser[: teaser.rfind("。") + 1] or (teaser and f"{teaser}…")


def _lines(text: str) -> list[str]:
    lines = (_SPACES.sub(" ", line).strip() for line in visible(text).splitlines())
    return [line for line in lines if line]


def _outside_link_lists(lines: list[str]) -> Iterator[str]:
    listing = False
    for line in lines:
        listing = bool(_LINK_HEADING.match(line)) or (listing and not line.endswith("。"))
        if not listing and not _LINE.match(line):
            yield line


def _plain(markup: str, *, prune: bool) -> str:
    if "<" not in markup and "&" not in markup:
        return markup
    root = etree.fromstring(f"<body>{_NOT_A_TAG.sub('&lt;', visible(markup))}", html.html_parser)
    etree.strip_elements(root, etree.Comment, *_NOISE["tags"], with_tail=False)
    if prune:
        length = len(root.text_content())
        for element in [element for element in root.iterfind("body//*") if _is_noise(element, length)]:
            element.clear(keep_tail=True)
    return "".join(_pieces(root))


def _is_noise(element: html.HtmlElement, whole_length: int) -> bool:
    if element.tag == "figure":
        return element.find(".//table") is None
    if _CLASS.search(f"{element.get('class', '')} {element.get('id', '')}"):
        # A wrapper of the whole article may well be called "has-ads".
        return element.find("p") is None or len(element.text_content()) < whole_length * 0.8
    return element.tag in ("p", "li") and _is_pointer(element)


def _is_pointer(block: html.HtmlElement) -> bool:
    """Whether a paragraph is only a link to somewhere else."""
    linked = sum(len(link.text_content().strip()) for link in block.iter("a"))
    text = block.text_content().strip()
    return linked > 0 and len(text) - linked <= _LINK_ORNAMENT and not text.endswith("。")


def _pieces(root: html.HtmlElement) -> Iterator[str]:
    for event, element in etree.iterwalk(root, events=("start", "end")):
        yield "\n" if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
        yield (element.text if event == "start" else element.tail) or ""
