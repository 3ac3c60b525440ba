"""Game reports and questions made from box scores, so that teams and players recur as in life."""

import csv
import gzip
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.answers_cases import Case
from knowledge.articles import JAPAN, Article

Row = dict[str, str]
STYLES = 3


@dataclass(frozen=True)
class BoxScore:
    game: Row
    batting: list[Row]
    pitching: list[Row]

    @property
    def evening(self) -> datetime:
        return datetime.fromisoformat(self.game["date"]).replace(hour=21, tzinfo=JAPAN)

    @property
    def teams(self) -> list[tuple[str, int]]:
        """Each team with its runs, the winner first."""
        sides = [(self.game[side], int(self.game[f"{side}_score"])) for side in ("home", "away")]
        return sorted(sides, key=lambda side: -side[1])

    def starter(self, team: str) -> Row:
        return next(row for row in self.pitching if row["team"] == team and row["is_starter"] == "True")

    def report(self, style: int) -> Article:
        """One outlet's report: with a scoreline, with a lead sentence, or from the loser's side."""
        (winner, won), (loser, lost) = self.teams
        day, ground = self.evening.day, self.game["stadium"]
        title, lead = (
            (f"{winner}が{loser}に勝利", f"◆{winner}{won}―{lost}{loser}（{day}日、{ground}）\n"),
            (f"{winner}、{won}得点で快勝", f"{winner}は{day}日、{ground}で{loser}を{won}－{lost}で下した。"),
            (f"【{loser}】{winner}に敗れる", f"{loser}は{day}日の{winner}戦に{lost}―{won}で敗れた。"),
        )[style]
        body = "".join(self._side(team) for team in ((loser, winner) if style == 2 else (winner, loser)))
        return Article(f"{self.game['game_id']}-{style}", title, lead + body, self.evening + timedelta(minutes=style))

    def questions(self) -> Iterator[Case]:
        (winner, won), (loser, lost) = self.teams
        at, starter = self.evening + timedelta(hours=2), self.starter(winner)
        asked = [
            ((f"今日の{winner}どうだった？",), f"{won}-{lost}"),
            ((f"{loser}勝った？",), f"{lost}-{won}"),
            ((f"{winner}の先発だれ？",), _name(starter)),
            ((f"{_name(starter)}何球投げた？",), f"{starter['pitches']}球"),
            ((f"{winner}勝った？", "相手の先発は？"), _name(self.starter(loser))),
            *(
                ((f"{_name(row)}今日ホームラン打った？",), "本塁打")
                for row in self._hitters(winner)[:1]
                if int(row["hr"])
            ),
        ]
        articles = tuple(f"{self.game['game_id']}-{style}" for style in range(STYLES))
        for turns, answer in asked:
            yield Case(at, turns, articles=articles, must=((answer,),))
        yield Case(at, (f"{_name(starter)}の最速何キロ？",), expect="no_answer")

    def _side(self, team: str) -> str:
        starter = self.starter(team)
        runs = f"{starter['runs_allowed']}失点" if int(starter["runs_allowed"]) else "無失点"
        innings = f"{int(starter['outs']) // 3}回を{starter['pitches']}球"
        sentences = [f"{team}は先発の{_name(starter)}が{innings}、{starter['hits_allowed']}安打{runs}だった。"]
        for row in self._hitters(team)[:3]:
            deed = "本塁打" if int(row["hr"]) else "適時打" if int(row["rbi"]) else "安打"
            sentences.append(f"{row['order']}番の{_name(row)}は{deed}を放つなど{row['ab']}打数{row['hits']}安打。")
        return "".join(sentences)

    def _hitters(self, team: str) -> list[Row]:
        rows = [row for row in self.batting if row["team"] == team and int(row["hits"])]
        return sorted(rows, key=lambda row: (-int(row["hr"]), -int(row["rbi"]), -int(row["hits"])))


def read_box_scores(folder: Path) -> list[BoxScore]:
    """The games that had a winner, and whose starters are on record."""
    lines: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for kind in ("batting_lines", "pitching_lines"):
        for row in _rows(folder / f"{kind}_2026.csv.gz"):
            lines[kind, row["game_id"]].append(row)
    games = [game for game in _rows(folder / "games_2026.csv.gz") if game["home_score"] != game["away_score"]]
    found = [BoxScore(g, lines["batting_lines", g["game_id"]], lines["pitching_lines", g["game_id"]]) for g in games]
    return [game for game in found if sum(row["is_starter"] == "True" for row in game.pitching) == 2]


def sample_questions(games: list[BoxScore], count: int) -> list[Case]:
    return random.Random(0).sample([case for game in games for case in game.questions()], count)


def _rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8-sig") as lines:
        return list(csv.DictReader(lines))


def _name(row: Row) -> str:
    return row["player"].replace(" ", "")
