"""Keys that several outlets' reports of one event share. They depend on the article alone, and so on no other feed."""

import zlib
from collections.abc import Set

from knowledge.language.vocabulary import Vocabulary
from knowledge.reading.records import Account


def is_told(account: Account, told: Set[str]) -> bool:
    """Whether a channel has had this event. A game's result is still news after one of its plays was told."""
    return any(key in told and not (account.games and key.startswith("play:")) for key in account.events)


def event_keys(account: Account, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The keys: the headline's, each team's game of the day, and each person's piece of news."""
    headline = [index for index, fact in enumerate(account.facts) if fact.sentence == 0]
    letters = "".join(c for index in headline for c in account.facts[index].text if c.isalnum())
    keys = [f"title:{account.day}:{zlib.crc32(letters.encode(errors='replace')):x}"] if letters else []
    keys += [f"{kind}:{game.day}:{team}" for game in account.games for team in game.teams for kind in ("game", "play")]
    news = [term[1:] for term in vocabulary.kinds_of_news if any(account.has(index, term) for index in headline)]
    people = [account.people[part.person].surname for index in headline for part in account.facts[index].parts]
    # By week, since outlets follow a piece of news up over several days.
    keys += [f"news:{account.day:%G-%V}:{name}:{kind}" for kind in news for name in people[:1] or account.teams[:1]]
    if account.is_play and not account.games and not news and not account.setting:
        keys += [f"play:{account.day}:{team}" for team in account.teams[:2]]
    return tuple(keys)
