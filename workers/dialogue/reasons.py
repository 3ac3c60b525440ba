"""Why a reply was chosen, for admins, in English and Japanese. No reason quotes what anybody said."""

from typing import NamedTuple, Self


class Reason(NamedTuple):
    """`stage` is the step of matching that gave an answer: exact, game, partial or words."""

    english: str
    japanese: str
    stage: str = ""

    def with_values(self, **values: object) -> Self:
        return self._replace(english=self.english.format(**values), japanese=self.japanese.format(**values))


_CHANCE = " Its chance of being the answer was put at {chance:.0%}."
_CHANCE_JA = "答えである見込みは{chance:.0%}でした。"

EXACT = Reason(
    "A clause had the question's own predicate and arguments." + _CHANCE,
    "述語と項が質問と一致する節がありました。" + _CHANCE_JA,
    "exact",
)
PARTIAL = Reason(
    "A clause matched through synonyms or its context." + _CHANCE,
    "同義語や前後の文脈を通して一致する節がありました。" + _CHANCE_JA,
    "partial",
)
WORDS = Reason(
    "A clause had the question's words, or their kin, in it and around it." + _CHANCE,
    "質問の語やその類語を、節とその前後に見つけました。" + _CHANCE_JA,
    "words",
)
GAME = Reason(
    "The question was about a game, and a report of that game was found.",
    "試合についての質問で、その試合の記事がありました。",
    "game",
)
LATEST = Reason("These are the latest stories about it.", "該当する最新の記事を選びました。")
UNTOLD = Reason(
    "It was the best item that the thread had not been told.",
    "この会話でまだ伝えていない内容のうち、最も重要なものを選びました。",
)
ALL_TOLD = Reason("The thread had been told everything.", "この会話では、伝えられる内容をすべて伝え終えていました。")
NEAREST = Reason(
    "No report answered the question, so the nearest was offered.",
    "質問に答える記事がなかったため、最も近い内容を伝えました。",
)
NOTHING_NEAR = Reason(
    "No report answered the question, and none was near.", "質問に答える記事も、近い内容の記事もありませんでした。"
)
NAMESAKES = Reason("Several players in the news had that name.", "同じ名前の選手が記事に複数いました。")
NO_THREAD = Reason("It was not clear whom or what the message was about.", "何についての発言か分かりませんでした。")
SMALL_TALK = Reason(
    "It was small talk, and no question about the news.", "ニュースについての質問ではなく、雑談と判断しました。"
)
IDLE = Reason(
    "It was the best of {count} fresh stories about {teams}.",
    "{teams}の新しい記事{count}件のうち、最も合うものを選びました。",
)
IDLE_ALL_TOLD = Reason("All fresh news about {teams} has been told.", "{teams}の新しい記事は、すべて伝え終えています。")
IDLE_NO_NEWS = Reason("There is no fresh news about {teams}.", "{teams}の新しい記事がありません。")
