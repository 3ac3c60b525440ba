"""A matched fact as one or two polite sentences, in the article's own words."""

import re
from collections.abc import Iterator, Sequence

from knowledge.domain.spelling import plain_kanji
from knowledge.matching.scoring import Match
from knowledge.reading.records import Account, Fact

_COMFORTABLE = 85  # A passage longer than this is cut down to the clauses that answer.
_REACH = 4  # Clauses to either side.
_NOTE = re.compile(r"\((?:UTC|現地)[^()]*\)|\([ぁ-ん・ ]+\)")  # A time zone or a reading.
_GLOSS = re.compile(r"\([^()\d]*\)")
_ASIDE = re.compile(r"\([^()]*\)")
_LABEL = re.compile(r"^【[A-Za-z ]{8,}】")  # A column's name.
_CONTINUING = re.compile(r"^(?:続く(?![\d一二三四五六七八九十])|対する|さらに、?|そして、?|それでも)")
_OWN_TOPIC = re.compile(r"[^\W\dぁ-ん回日季週戦盤半]{2,4}は")  # 防御率は1.21 is his 防御率.


def spoken(match: Match, room: int, *, in_full: bool = False) -> str:
    """`in_full` takes as much of the sentence as fits, for an answer that may lie in any of its clauses."""
    facts = match.entry.account.facts
    fact = facts[match.fact]
    if fact.is_headline:
        line = " ".join(other.text for other in facts if other.is_headline and other.sentence == fact.sentence)
        return quoted(line, room, "と報じられています。")
    for indices, limit in _choices(match, room, in_full=in_full):
        text = _sentences(facts, [index for index in sorted(set(indices)) if not facts[index].is_headline])
        text = _with_subject(text, match.person.name) if match.person and _is_carried(match) else text
        for wording in (text, _GLOSS.sub("", text)):
            if 0 < len(wording) <= limit:
                return wording
    return quoted(_ASIDE.sub("", fact.text).rstrip("、。"), room, "とのことです。", keep_end="「" not in fact.text)


def quoted(text: str, room: int, closing: str = "", *, keep_end: bool = False) -> str:
    """Text in quotation marks. If it is too long, … shows that some was left out."""
    text = _LABEL.sub("", " ".join(text.split())).replace("...", "…").replace("「", "『").replace("」", "』")
    most = max(2, room - len(closing) - 4 - 2 * text.count("…"))  # Some count … as three characters.
    if len(text) > most:
        digits = "0123456789.,"  # A cut inside a number would make another number.
        text = "…" + text[1 - most :].lstrip(digits) if keep_end else text[: most - 1].rstrip(digits) + "…"
    return f"「{text}」{closing}"


def _choices(match: Match, room: int, *, in_full: bool) -> Iterator[tuple[Sequence[int], int]]:
    """Sets of clauses to tell, the fullest first, each with the length within which it is worth telling."""
    account = match.entry.account
    passage, filler = account.passage(match.fact), match.fact if match.filler is None else match.filler
    if in_full:
        yield from (([*match.facts, *window], room) for window in _windows(account, match.fact))
    yield [*match.facts, *passage], min(room, _COMFORTABLE)
    if match.person and len(match.facts) == 1:
        yield from ((window, room) for window in _windows(account, match.fact) if {*window} <= {*passage})
    for indices in (match.facts, (match.fact, filler), account.passage(filler), (filler,)):
        yield indices, room


def _windows(account: Account, index: int) -> list[range]:
    """The runs of clauses around one in its sentence, the longest first. What follows counts for more."""
    near = range(max(0, index - _REACH), min(len(account.facts), index + _REACH + 1))
    own = [other for other in near if account.facts[other].sentence == account.facts[index].sentence]
    runs = [range(start, end + 1) for start in own for end in own if start <= index <= end]
    return sorted(runs, key=lambda run: (-len(run), -run.stop))


def _sentences(facts: Sequence[Fact], indices: Sequence[int]) -> str:
    """The clauses with all between them in a sentence, so that nothing that qualifies them is lost."""
    sentences: list[str] = []
    for sentence in dict.fromkeys(facts[index].sentence for index in indices):
        own = [index for index in indices if facts[index].sentence == sentence]
        text = _polite(facts[own[0] : own[-1] + 1])
        sentences.append(text if sentences else _with_subject(_CONTINUING.sub("", text), facts[own[0]].unsaid))
    return _NOTE.sub("", "".join(sentences))


def _polite(facts: Sequence[Fact]) -> str:
    opening, last = "".join(map(_inner, facts[:-1])), facts[-1]
    if last.ending:
        return f"{opening}{last.text[: last.ending[0]]}{last.ending[1]}。"
    text = (opening + last.text).rstrip("、。")
    return f"{text}とのことです。" if text.endswith("」") else f"「{text}」とのことです。"


def _inner(fact: Fact) -> str:
    """A clause before が is as polite as the sentence's end."""
    if fact.ending and fact.text.endswith("が、"):
        return f"{fact.text[: fact.ending[0]]}{fact.ending[1]}が、"
    return fact.text if fact.text[-1] in "、。" else f"{fact.text} "


def _is_carried(match: Match) -> bool:
    """Whether the person is the very answer, and the sentence has him only as its unsaid subject."""
    account = match.entry.account
    sentence = [fact for fact in account.facts if fact.sentence == account.facts[match.fact].sentence]
    return (
        match.is_who
        and match.person is not None
        and not any(match.person.surname in plain_kanji(fact.text) for fact in sentence)
    )


def _with_subject(text: str, subject: str) -> str:
    if not subject or subject in text:
        return text
    joint = "の" if _OWN_TOPIC.match(text) else "は、" if "は" in text[:12] or text[0] == "「" else "は"
    return subject + joint + text
