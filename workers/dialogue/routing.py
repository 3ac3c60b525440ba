"""Is a message a news question, a follow-up or small talk? A question about a fact must never reach the generator."""

import re
from typing import Literal

from knowledge.questions.records import Question

# `maybe` is a question that is small talk unless the news happens to answer it: 天理でインフル出た？, 宿題終わった？
Route = Literal["question", "maybe", "more", "detail", "chat"]

_SHORT = 24  # Characters. A longer message needs a clearer sign that it asks.
_EXCLAIMED = re.compile(r"[!「]|[.・]{2}")
_FORMAL_END = re.compile(r"(?:[すたの]か|は|誰|どこ|何)[?。]*$")
_ABOUT_YOU = re.compile(r"ます[か?]")  # With no subject, 週に何回行きますか is about the listener.
_FACT_GAPS = ("who", "amount", "when", "where")


def route(question: Question, *, in_thread: bool, was_asked_which: bool = False) -> Route:
    """`in_thread` is whether the message can be taken to go on from an earlier reply."""
    cues = question.cues
    if not (question.names or question.teams or question.firm_needs or question.day or "personal" in cues):
        if "detail" in cues and len(question.text) <= _SHORT:
            return "detail"
        if "more" in cues and len(question.text) <= (_SHORT if in_thread else 6) and "everyday" not in cues:
            return "more"
    if was_asked_which and question.has_subject and not question.has_predicate:
        return "question"
    if _is_personal(question) or not _is_asked(question):
        return "chat"
    if in_thread and _is_follow_up(question):
        return "question"
    if question.has_subject or "news" in cues:
        return "maybe" if _is_opinion(question) else "question"
    return _without_subject(question)


def _without_subject(question: Question) -> Route:
    is_of_event = bool(question.gap or question.day) or not question.cues.isdisjoint(("past", "rumour"))
    if question.is_of_domain and (is_of_event or len(question.firm_needs) > 1):
        return "question"
    is_of_fact = question.gap in _FACT_GAPS or (
        bool(question.gap and question.concepts) and len(question.firm_needs) > 1
    )
    if (is_of_fact and (question.firm_needs or question.counts) and not _ABOUT_YOU.search(question.text)) or (
        question.gap and question.is_long
    ):
        return "question"
    return "maybe" if question.firm_needs and (is_of_event or len(question.firm_needs) > 1) else "chat"


def _is_opinion(question: Question) -> bool:
    """阪神は無理ちゃう？ asks for agreement, and a long remark with a question word in it asks nothing."""
    cues, is_marked = question.cues, question.text.rstrip("! ").endswith("?") or "request" in question.cues
    if len(question.text) > _SHORT and not is_marked and not _is_described(question):
        return True
    if question.gap or not cues.isdisjoint(("past", "rumour", "request")):
        return False
    return "seeks_assent" in cues or question.is_long or not (is_marked or question.day or "bare" in cues)


def _is_personal(question: Question) -> bool:
    is_about_news = question.teams or question.names or (question.day and question.concepts)
    return not _is_described(question) and (
        "personal" in question.cues or ("everyday" in question.cues and not is_about_news)
    )


def _is_described(question: Question) -> bool:
    """A long wh-question in full form is one, whatever else it says."""
    return len(question.text) > _SHORT and bool(question.gap) and bool(_FORMAL_END.search(question.text))


def _is_follow_up(question: Question) -> bool:
    """誰？, 何回？, 昨日は？ and 相手は？ mean something only after another question."""
    is_elliptic = bool(question.day) and "bare" in question.cues and not question.firm_needs
    is_pointed = bool(question.gap or question.firm_needs) or question.is_of_domain
    return is_pointed or is_elliptic or not question.cues.isdisjoint(("day_before", "day_after", "other_side"))


def _is_asked(question: Question) -> bool:
    cues, text = question.cues, question.text
    if "request" in cues or "?" in text or _is_described(question):
        return True
    if "musing" in cues:
        return False
    if question.gap:
        return len(text) <= _SHORT or (question.is_long and not cues.isdisjoint(("asks", "bare")))
    is_plain = "plain" in cues and bool(question.teams or question.names) and bool(question.concepts)
    # With no predicate at all, a message asks only if it is a name, or ends in a thing to look up: 阪神のスコア.
    is_label = not question.firm_needs or "=outcome" in question.concepts
    is_brief = len(question.firm_needs) <= 2 and (
        is_plain or ("bare" in cues and is_label and len(text) <= _SHORT // 2)
    )
    return len(text) <= _SHORT and ("asks" in cues or (is_brief and not _EXCLAIMED.search(text)))
