"""The bot's sentences. Every name and number in an answer is quoted from the cited article, or is its date."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from knowledge.domain.pack import Pack
from knowledge.index import Entry
from knowledge.language.days import fans_day
from knowledge.matching.match import Match
from knowledge.reading.records import Game, Person
from workers.dialogue.quoting import quoted, spoken

MAX_CHARS = 140
_HEADLINE_CHARS = 70
_THIS_GAME = re.compile("^(?:この試合|この日|試合)(?:では?|は|、)、?")  # The date before it says as much.


class Wording:
    """Words replies as of one moment."""

    def __init__(self, pack: Pack, at: datetime) -> None:
        self.pack, self._today = pack, fans_day(at)

    def day(self, day: date) -> str:
        if day == self._today:
            return "今日"
        return f"{day.month}月{day.day}日" if day.year == self._today.year else f"{day.year}年{day.month}月{day.day}日"

    def team(self, team_id: str) -> str:
        team = self.pack.team(team_id)
        return team.name if team else team_id

    def which_of(self, people: Sequence[Person]) -> str:
        names = [f"{self.team(p.team)}の{p.name}" if p.team else p.name for p in people[:4]]
        return f"{'と'.join(names)}の、{'どちら' if len(names) == 2 else 'どの選手'}のことでしょうか？"

    def lead_in(self, team: str, *, was_named: bool) -> str:
        """What an idle post relates to."""
        if not team:
            return "新しいニュースです。"
        return f"{'話題に出ていた' if was_named else ''}{self.team(team)}のニュースです。"

    def headlines(self, entries: Sequence[Entry]) -> str:
        return "\n".join(self.day(entry.day_published) + quoted(entry.title, _HEADLINE_CHARS) for entry in entries)

    def results(self, reports: Sequence[Entry]) -> str:
        """A line for each report's game, since a headline seldom gives the score."""
        return "\n".join(self.result(report.games[0], report.games[0].winner) for report in reports)

    def result(self, game: Game, side: str, asked: date | None = None) -> str:
        """The game from one team's side. Today goes without saying, unless another day was asked about."""
        side = side if side in game.teams else game.teams[0]
        other = next((self.team(team) for team in game.teams if team != side), "")
        runs = game.score if side == game.winner or not game.score else game.score[::-1]
        score = f"{runs[0]}-{runs[1]}で" if runs else ""
        if game.is_draw:
            outcome = f"{other and other + 'と'}{score}引き分けました"
        else:
            outcome = f"{other and other + 'に'}{score}{'勝ちました' if side == game.winner else '敗れました'}"
        when = "" if game.day == self._today and asked in (None, game.day) else f"{self.day(game.day)}、"
        return f"{when}{self.team(side)}は{outcome}。"

    def ground(self, game: Game) -> str:
        return f"{self.day(game.day)}の{self._matchup(game)}の試合は、{game.ground}で行われました。"

    def facts(
        self,
        matches: Sequence[Match],
        room: int = MAX_CHARS,
        *,
        dated: bool = True,
        in_full: bool = False,
        apart: bool = False,
    ) -> str:
        """Each match in at most `room` characters, led by the date unless that is today or is in the text.

        `apart` warns that the second does not follow on from the first, whose subject it might seem to share.
        """
        when = self._when(matches[0]) if dated else ""
        first, *rest = dict.fromkeys(spoken(match, room - len(when), in_full=in_full) for match in matches)
        if when:
            day = matches[0].entry.day
            is_stated = day.year == self._today.year and f"{day.month}月{day.day}日" in first and "記事" in when
            first = first if is_stated and not matches[0].entry.account.setting else when + _THIS_GAME.sub("", first)
        names = (matches[0].clause.unsaid, matches[0].person and matches[0].person.name)
        if apart:
            return ("本文では、" if matches[0].clause.is_headline else "別の箇所では、").join([first, *rest])
        again = next((f"{name}は" for name in names if name), "\n")
        return first + "".join(sentence.removeprefix(again).removeprefix("、") for sentence in rest)

    def roll_call(self, matches: Sequence[Match], deed: str, *, names_game: bool) -> str:
        names = "、".join(dict.fromkeys(match.person.name for match in matches if match.person))
        is_noun = deed and not "ぁ" <= deed[-1] <= "ん"
        games = matches[0].entry.games
        where = f"{self._matchup(games[0])}で" if names_game and len(games) == 1 and len(games[0].teams) == 2 else ""
        return f"{self._when(matches[0])}{where}{deed if is_noun else '名前'}が報じられているのは、{names}です。"

    def _matchup(self, game: Game) -> str:
        return "対".join(map(self.team, game.teams))

    def _when(self, match: Match) -> str:
        account, fact = match.entry.account, match.clause
        day = fact.day if fact.day and not fact.is_planned and account.is_play else account.day
        is_play = account.has(match.fact, "=play") and "「" not in fact.text
        if (
            account.is_play
            and account.setting
            and "=reserves" in account.terms
            and not account.has(match.fact, "=news")
        ):
            return f"{self.day(day)}の{account.setting}の記事では、"
        if day == self._today:
            return ""
        is_of_game = account.is_play and (account.games or is_play)
        if is_of_game and fact.day and not (fact.is_headline or fact.is_planned or fact.is_dated):
            return f"{self.day(day)}の試合では、"
        return f"{self.day(match.entry.day_published)}の記事では、"
