"""Is a message a news question, a follow-up or small talk? A question about a fact must never reach the generator."""

import re
from typing import Literal

from knowledge.questions.intent import Intent, Thread
from knowledge.questions.records import Question

# `maybe` is small talk unless fresh news happens to answer it: 天理でインフル出た？, 宿題終わった？
Route = Literal["question", "maybe", "more", "detail", "chat"]

_SHORT, _BARE = 24, 6  # Characters.
_ASKING_END = re.compile("(?:[かはんのけ誰何]|どこ|いつ|だれ|なに|いく[つら]|[たる]|って|でしょう)笑?$")
_FACT_GAPS = ("who", "amount", "when", "where")
_ASKS, _MAY_ASK = 0.45, 0.15


def route(question: Question, intent: Intent, thread: Thread, *, was_asked_which: bool = False) -> Route:
    if request := _request_for_more(question, thread):
        return request
    if was_asked_which and question.has_subject and not question.has_predicate:
        return "question"
    if _says_too_little(question, thread) or _is_a_remark(question):
        return "chat"
    asks_for_news = "news" in question.cues or ("other_games" in question.cues and not question.firm_needs)
    if asks_for_news and "personal" not in question.cues and len(question.text) <= _SHORT:
        return "question"
    chance = intent.chance_of_asking(question, thread)
    is_of_fact = question.has_subject and question.gap in _FACT_GAPS and "personal" not in question.cues
    return "question" if chance >= (_MAY_ASK if is_of_fact else _ASKS) else "maybe" if chance >= _MAY_ASK else "chat"


def _says_too_little(question: Question, thread: Thread) -> bool:
    """今何時？ has nothing to look up, and a bare ホームラン is a cheer."""
    if question.has_subject or len(question.needs) > 1 or question.day:
        return False
    is_cheer = not (thread or question.gap) and "bare" in question.cues and "asks" not in question.cues
    return is_cheer or ("everyday" in question.cues and not question.needs and question.gap in ("", "amount"))


def _is_a_remark(question: Question) -> bool:
    """Only a short line asks with no sign of asking, and a long one has its sign at the end."""
    text = question.text.rstrip("。 ")
    if "request" in question.cues or "?" in text[-_SHORT // 2 :]:
        return False
    if len(text) > _SHORT:
        is_put = text.endswith(("か", "っけ", "答えよ")) or bool(question.gap and _ASKING_END.search(text))
        return not is_put and not ("?" in text and len(text) <= 2 * _SHORT)
    return text.endswith("!") and not question.gap and "?" not in text


def _request_for_more(question: Question, thread: Thread) -> Route | None:
    """詳しく and 他には？, with nothing else asked."""
    cues, length = question.cues, len(question.text)
    if question.names or question.teams or question.firm_needs or question.day or "personal" in cues:
        return None
    if "detail" in cues and length <= _SHORT:
        return "detail"
    is_brief = length <= (_SHORT if thread == "near" else _BARE)
    return "more" if "more" in cues and is_brief and "everyday" not in cues else None
