"""Lists of other articles, which a page's text may have as a sentence or run into the start of one."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from knowledge.language.marks import Mark
from models.parsing.records import Sentence, Word

_LIST = re.compile(r"・|[■【]関連|(?:.{8,60}?\(\d{4}年\d\d?月\d\d?日\)){2}")
_SHORTEST_RUN, _SHORTEST_TITLE = 30, 9  # Characters.
_OF_A_SENTENCE = ("は", "が", "を", "(", "よる", "よれ")  # Headlines in a list seldom have these.


def is_list_of_links(sentence: Sentence) -> bool:
    return bool(_LIST.match(sentence.text))


def past_links(sentence: Sentence, marks: Sequence[Mark], title: str, *, is_lead: bool) -> int:
    """Where the sentence itself begins: after the article's own title among the links, or the last of the headlines.

    The source that is named after such a list goes with it.
    """
    own = sentence.text.find(title, 1) if len(title) >= _SHORTEST_TITLE else -1
    is_listed = own > 0 and sentence.text[own - 1] not in '「『"'
    end = max(own + len(title) if is_listed else 0, _last_joint(sentence.words) if is_lead else 0)
    end = max([end, *(mark.end for mark in marks if end and "?hearsay" in mark.terms)])
    return end + sentence.text.startswith("、", end) if end else 0


def _last_joint(words: Sequence[Word]) -> int:
    """A headline ends in a noun of action, and what follows it opens as a sentence does: 全出場校決定7月31日、"""
    opening = takewhile(lambda word: word.surface not in _OF_A_SENTENCE, words)
    joints = (last.end for last, first in pairwise(opening) if last.detail == "サ変可能" and _opens(first))
    return max((end for end in joints if end >= _SHORTEST_RUN), default=0)


def _opens(word: Word) -> bool:
    is_named = word.subpos == "固有名詞" or (word.entity is not None and word.entity.kind in ("date", "team", "person"))
    return is_named or word.surface[0] in "「第" or (word.pos, word.detail) == ("名詞", "副詞可能")
