"""Is a message a news question, a follow-up or small talk? A question about a fact must never reach the generator."""

from typing import Literal

from knowledge.questions.records import Question

Route = Literal["question", "more", "detail", "chat"]
_SHORT = 24  # Characters. A longer message with no question mark is an opinion, whatever words it has.
_LONG_QUESTION = 4  # Needs. So many describe a fact, even beside a word such as 好き.


def route(question: Question, text: str, *, in_thread: bool) -> Route:
    cues = question.cues
    is_specific = question.has_subject or bool(question.concepts)
    if not question.names and not question.teams and not question.firm_needs:
        if "detail" in cues:
            return "detail"
        if "more" in cues and "personal" not in cues and (in_thread or len(text) <= 6) and not question.day:
            return "more"
    is_personal = "personal" in cues or (
        "everyday" in cues and not (question.teams or question.names or (question.day and question.concepts))
    )
    if is_personal and not (question.is_long and question.gap and question.has_subject):
        return "chat"
    if not _is_asked(question, text):
        return "chat"
    if question.has_subject or (is_specific and (question.gap or question.day or in_thread or "asks" in cues)):
        return "question"
    is_follow_up = in_thread and (
        question.gap or question.day or not cues.isdisjoint(("day_before", "day_after", "other_side"))
    )
    wants_a_fact = question.gap in ("who", "amount", "when", "where", "which") and any(
        n.kind != "soft" for n in question.needs
    )
    return (
        "question"
        if is_follow_up or wants_a_fact or "news" in cues or (len(question.needs) >= _LONG_QUESTION and question.gap)
        else "chat"
    )


def _is_asked(question: Question, text: str) -> bool:
    cues = question.cues
    if "request" in cues or "?" in text:
        return True
    if question.gap and "bare" not in cues:
        return len(text) <= 3 * _SHORT and "musing" not in cues
    is_short = len(text) <= _SHORT and not text.endswith("!")
    is_plain = "plain" in cues and bool(question.teams or question.names) and bool(question.concepts)
    return ("asks" in cues and len(text) <= 2 * _SHORT) or (
        is_short and ("bare" in cues or is_plain) and "musing" not in cues
    )
