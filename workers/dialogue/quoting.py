"""A matched fact as one or two polite sentences, in the article's own words."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from knowledge.domain.spelling import folded, plain_kanji
from knowledge.matching.match import Match
from knowledge.reading.records import Account, Fact

_COMFORTABLE = 85  # A passage longer than this is cut down to the clauses that answer.
_FRAME = 20  # The marks and closing words around an excerpt.
_BREAK = re.compile("[、。]")
_BEFORE_CUT = re.compile(r"\w{1,6}(?=…)")
_REACH = 4  # Clauses to either side.
_NOTE = re.compile(r"\((?:UTC|現地)[^()]*\)|\([ぁ-ん・ ]+\)")  # A time zone or a reading.
_GLOSS = re.compile(r"\([^()\d]*\)")
_ASIDE = re.compile(r"\([^()]*\)")
_ONE_QUOTATION = re.compile("「[^「」]*」")
_LABEL = re.compile(r"^【[A-Za-z ]{8,}】")  # A column's name.
_CONTINUING = re.compile(
    r"^(?:続く(?![\d一二三四五六七八九十])|対する|さらに、?|なおも?(?=\d|無死)|そして、?|それでも)"
)
_TOPIC = re.compile(r"[^、。「]{0,24}[^\W\dぁ-ん回日季週戦盤半後時降]は|.{0,20}のは")
_FIGURE = re.compile(r"[一-龥]{2,4}は(?:[^、。]{0,8}の)?[.・]?\d+(?![\d回日月年死番])")


def spoken(match: Match, room: int, *, in_full: bool = False) -> str:
    """`in_full` takes as much of the sentence as fits, for an answer that may lie in any of its clauses."""
    facts = match.entry.account.facts
    fact = facts[match.fact]
    if fact.is_headline:
        line = " ".join(other.text for other in facts if other.is_headline and other.sentence == fact.sentence).replace(
            "、 ", "、"
        )
        return quoted(line, room, "と報じられています。")
    for indices, limit in _choices(match, room, in_full=in_full):
        text = _sentences(facts, [index for index in sorted(set(indices)) if not facts[index].is_headline])
        text = _with_subject(text, match.person.name) if match.person and _is_carried(match) else text
        for wording in (text, _GLOSS.sub("", text)):
            if 0 < len(wording) <= limit:
                return wording
    fullest = fact if match.filler is None else facts[match.filler]
    excerpt = _balanced(_excerpt(_ASIDE.sub("", fullest.text).rstrip("、。"), match.words, room - _FRAME))
    return quoted(excerpt[1:-1] if _ONE_QUOTATION.fullmatch(excerpt) else excerpt, room, "とのことです。")


def _excerpt(text: str, words: Sequence[str], room: int) -> str:
    """Of a clause too long to tell, the run of pieces that has most of the asker's words, or else its end."""
    starts = [0, *(found.end() for found in _BREAK.finditer(text) if found.end() < len(text))]
    ends = [*starts[1:], len(text)]
    runs = [(start, max((end for end in ends if start < end <= start + room), default=len(text))) for start in starts]
    words = [folded(word) for word in words if word]
    is_speech = "「" in text
    start, end = max(
        runs,
        key=lambda run: (
            sum(word in folded(text[run[0] : run[1]][:room]) for word in words),
            -run[0] if is_speech else (run[1] == len(text)) - run[0] / len(text),
        ),
    )
    return "…" * (start > 0) + text[start:end].rstrip("、。") + "…" * (end < len(text))


def quoted(text: str, room: int, closing: str = "") -> str:
    """Text in quotation marks. If it is too long, … shows that some was left out."""
    text = _LABEL.sub("", " ".join(text.split())).replace("...", "…").replace("「", "『").replace("」", "』")
    most = max(2, room - len(closing) - 4 - 2 * text.count("…"))  # Some count … as three characters.
    if len(text) > most:
        text = text[: most - 1].rstrip("0123456789.,") + "…"  # A cut inside a number would make another number.
    if text.count("『") != text.count("』"):
        text = text.replace("『", " ").replace("』", " ").strip()
    return f"「{text}」{closing}"


def breaks_off(text: str, account: Account) -> bool:
    """Whether a … of the text falls inside one of the story's phrases, and not at a comma or a full stop."""
    story = "".join(fact.text for fact in account.facts)
    return any(not re.search(f"{end}(?:\\W|$)", story) for end in _BEFORE_CUT.findall(text))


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
        subject = _unsaid([facts[index] for index in own])
        sentences.append(text if sentences else _with_subject(_CONTINUING.sub("", text), subject))
    return _NOTE.sub("", "".join(sentences))


def _unsaid(facts: Sequence[Fact]) -> str:
    """The subject that these clauses lack. It may be known only from the second: 四回以降は立ち直り、7回2失点。"""
    has_subject = any(part.is_subject for part in facts[0].parts) and not facts[0].unsaid
    passage = (fact for fact in facts if fact.passage == facts[0].passage and not has_subject)
    return next((fact.unsaid for fact in passage if fact.unsaid), "")


def _polite(facts: Sequence[Fact]) -> str:
    opening, last = "".join(map(_inner, facts[:-1])), facts[-1]
    if last.ending:
        return _balanced(f"{opening}{last.text[: last.ending[0]]}{last.ending[1]}。")
    text = _balanced((opening + last.text).rstrip("、。"))
    return f"{text if text.endswith('」') else quoted(text, 2 * len(text) + _FRAME)}とのことです。"


def _balanced(text: str) -> str:
    """With the marks restored that a piece of a long quotation lacks."""
    depths = list(accumulate((letter == "「") - (letter == "」") for letter in text)) or [0]
    unopened = -min(0, *depths)
    return ("「…" * unopened + text + "…」" * (depths[-1] + unopened)).replace("……", "…")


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
    if _TOPIC.match(text):  # 防御率は1.21 is his 防御率, but 収穫は勝野だった is nothing of his.
        return f"{subject}の{text}" if _FIGURE.match(text) else text
    return subject + ("は、" if "は" in text[:12] or text[0] == "「" else "は") + text
