"""The bot's sentences. Every name and number in an answer is quoted from the cited article, or is its date."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from knowledge.domain.pack import Pack
from knowledge.language.days import fans_day
from knowledge.matching.scoring import Match
from knowledge.reading.records import Fact, Game, Person

MAX_CHARS = 140
_COMFORTABLE = 85  # A passage longer than this is cut down to the clauses that answer.
_ASIDE = re.compile(r"\((?:UTC|現地)[^()]*\)|\([ぁ-ん・ ]+\)")
_GLOSS = re.compile(r"\([^()\d]*\)")
_ANY_ASIDE = re.compile(r"\([^()]*\)")
_CONTINUING = re.compile(
    "^(?:続く(?![\\d一二三四五六七八九十])|対する|さらに、?|そして、?)"
)  # These lean on the sentence before.
_THIS_GAME = re.compile("^(?:この試合|この日|試合)(?:では?|は|、)、?")  # The date before it says as much.
_LABEL = re.compile(r"^【[A-Za-z ]{8,}】")


class Wording:
    """Words replies as of one moment."""

    def __init__(self, pack: Pack, at: datetime) -> None:
        self._pack, self._today = pack, fans_day(at)

    def day(self, day: date) -> str:
        if day == self._today:
            return "今日"
        return f"{day.month}月{day.day}日" if day.year == self._today.year else f"{day.year}年{day.month}月{day.day}日"

    def team(self, team_id: str) -> str:
        team = self._pack.team(team_id)
        return team.name if team else team_id

    def which_of(self, people: Sequence[Person]) -> str:
        names = [f"{self.team(p.team)}の{p.name}" if p.team else p.name for p in people[:4]]
        return f"{'と'.join(names)}の、{'どちら' if len(names) == 2 else 'どの選手'}のことでしょうか？"

    def lead_in(self, team: str, *, is_followed: bool) -> str:
        """What an idle post relates to."""
        if not team:
            return "新しいニュースです。"
        return f"{'' if is_followed else '話題に出ていた'}{self.team(team)}のニュースです。"

    def result(self, game: Game, side: str) -> str:
        """The game from one team's side."""
        side = side if side in game.teams else game.teams[0]
        other = next((self.team(team) for team in game.teams if team != side), "")
        runs = game.score if side == game.winner or not game.score else game.score[::-1]
        score = f"{runs[0]}-{runs[1]}で" if runs else ""
        if game.is_draw:
            outcome = f"{other and other + 'と'}{score}引き分けました"
        else:
            outcome = f"{other and other + 'に'}{score}{'勝ちました' if side == game.winner else '敗れました'}"
        when = "" if game.day == self._today else f"{self.day(game.day)}、"
        return f"{when}{self.team(side)}は{outcome}。"

    def ground(self, game: Game) -> str:
        teams = "対".join(map(self.team, game.teams))
        return f"{self.day(game.day)}の{teams}の試合は、{game.ground}で行われました。"

    def facts(
        self, matches: Sequence[Match], room: int = MAX_CHARS, *, dated: bool = True, in_full: bool = False
    ) -> str:
        """Each match as a polite sentence of at most `room` characters, led by the date unless that is today.

        `in_full` takes as much of the sentence as fits, for an answer that may lie in any of its clauses.
        """
        first = matches[0]
        when = self._when(first) if dated else ""
        sentences = [_CONTINUING.sub("", _sentences(match, room - len(when), in_full=in_full)) for match in matches]
        again = f"{first.person.name}は" if first.person else "\n"
        rest = [
            sentence.removeprefix(again).removeprefix("、") for sentence in sentences[1:] if sentence != sentences[0]
        ]
        return when + (_THIS_GAME.sub("", sentences[0]) if when else sentences[0]) + "".join(dict.fromkeys(rest))

    def roll_call(self, matches: Sequence[Match], deed: str) -> str:
        names = "、".join(dict.fromkeys(match.person.name for match in matches if match.person))
        is_noun = deed and not "ぁ" <= deed[-1] <= "ん"
        return f"{self._when(matches[0])}{deed if is_noun else '名前'}が報じられているのは、{names}です。"

    def _when(self, match: Match) -> str:
        account = match.entry.account
        fact = account.facts[match.fact]
        day = fact.day if fact.day and not fact.is_planned and account.is_play else account.day
        quoted = [account.facts[index].text for index in match.facts if not account.facts[index].is_headline]
        if (
            "=reserves" in account.terms
            and account.setting
            and account.is_play
            and not any(account.setting in text for text in quoted)
        ):
            return f"{self.day(day)}の{account.setting}の記事では、"
        if day == self._today or (
            day.year == self._today.year and any(f"{day.month}月{day.day}日" in text for text in quoted)
        ):
            return ""
        is_of_game = (
            (account.games or account.has(match.fact, "=play"))
            and account.is_play
            and fact.day
            and not fact.is_headline
            and not fact.is_planned
            and not fact.is_dated
        )
        return f"{self.day(day)}の試合では、" if is_of_game else f"{self.day(match.entry.day_published)}の記事では、"


def _sentences(match: Match, room: int, *, in_full: bool) -> str:
    account = match.entry.account
    facts = account.facts
    if facts[match.fact].is_headline:
        sentence = facts[match.fact].sentence
        text = " ".join(fact.text for fact in facts if fact.is_headline and fact.sentence == sentence)
        return _quoted(_LABEL.sub("", text), room, "と報じられています。")
    needed = [index for index in match.facts if not facts[index].is_headline]
    whole = sorted({*needed, *(i for i in account.passage(match.fact) if not facts[i].is_headline)})
    same_sentence = [index for index in needed if facts[index].sentence == facts[match.fact].sentence]
    choices = [(whole, min(room, _COMFORTABLE)), (needed, room), (same_sentence, room), ([match.fact], room)]
    if in_full:
        choices[:0] = [(sorted({*needed, *window}), room) for window in _windows(facts, match.fact)]
    for indices, limit in choices:
        text = _spoken(facts, indices)
        for wording in (text, _GLOSS.sub("", text)):
            if len(wording) <= limit:
                return wording
    return _shortened(facts[match.fact], room)


def _windows(facts: Sequence[Fact], index: int) -> list[range]:
    """The runs of clauses around one in its sentence, the longest first. What follows counts for more."""
    own = [i for i, fact in enumerate(facts) if fact.sentence == facts[index].sentence and not fact.is_headline]
    runs = [range(start, end + 1) for start in own for end in own if index - 4 <= start <= index <= end <= index + 4]
    return sorted(runs, key=lambda run: (-len(run), -run.stop))


def _spoken(facts: Sequence[Fact], indices: Sequence[int]) -> str:
    """The clauses with all between them in a sentence, so that nothing that qualifies them is lost."""
    sentences: list[str] = []
    for sentence in dict.fromkeys(facts[index].sentence for index in indices):
        own = [index for index in indices if facts[index].sentence == sentence]
        sentences.append(_polite(facts[own[0] : own[-1] + 1], restores_subject=not sentences))
    return "".join(sentences)


def _polite(facts: Sequence[Fact], *, restores_subject: bool) -> str:
    first, last = facts[0], facts[-1]
    opening = "".join(fact.text if fact.text[-1] in "、。" else f"{fact.text} " for fact in facts[:-1])
    if last.ending:
        text = f"{opening}{last.text[: last.ending[0]]}{last.ending[1]}。"
    else:
        text = (opening + last.text).rstrip("、。")
        text = f"{text}とのことです。" if text.endswith("」") else f"「{text}」とのことです。"
    subject = first.unsaid if restores_subject and first.unsaid not in text else ""
    pause = "、" if "は" in text[:12] or not last.ending else ""
    return _ASIDE.sub("", f"{subject}は{pause}{text}" if subject else text)


def _shortened(fact: Fact, room: int) -> str:
    """A clause too long to tell is quoted in part, which shows that something was left out."""
    return _quoted(_ANY_ASIDE.sub("", fact.text).rstrip("、。"), room, "とのことです。", keep_end="「" not in fact.text)


def _quoted(text: str, room: int, closing: str, *, keep_end: bool = False) -> str:
    text = text.replace("「", "『").replace("」", "』")
    most = max(1, room - len(closing) - 4)
    if len(text) > most:
        # A cut inside a number would make another number.
        text = (
            "…" + text[1 - most :].lstrip("0123456789.,") if keep_end else text[: most - 1].rstrip("0123456789.,") + "…"
        )
    return f"「{text}」{closing}"
