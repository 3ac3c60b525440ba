"""Names as fans type them in kana, whole or clipped: せとぐち, よしのぶ, ノムケン, キリさん, エスピ."""

import re
from datetime import timedelta

from knowledge.domain.spelling import katakana
from knowledge.index import Scope
from knowledge.language.marks import Marker
from knowledge.reading.records import Person
from knowledge.stories import sound_term

# Hiragana anywhere else is the ending of some other word.
_KANA = re.compile(r"(?<![ァ-ヶー・])[ァ-ヶー]{2,}|(?:^|(?<=[、 ])|(?<=[^ぁ-ん]の))[ぁ-んー]{3,}")
_HONORIFIC = re.compile("さん|ちゃん|くん|君")
_IN_THE_NEWS = timedelta(30)
_STORIES = 5
_SHORTEST = 3  # Fewer letters name somebody only before an honorific, or in katakana that opens the line.


def with_written_names(text: str, scope: Scope, marker: Marker) -> str:
    """The text with each such name as the latest news writes it. Only somebody who is in the news is meant."""

    def written(run: re.Match[str]) -> str:
        if _is_a_word(run[0], scope, marker):
            return run[0]
        entries = scope.newest(sound_term(katakana(run[0])), _STORIES, since=scope.at - _IN_THE_NEWS)
        named = ((_letters_naming(person, run), person) for entry in entries for person in entry.account.people)
        length, person = max(named, key=lambda pair: pair[0], default=(0, None))
        if not (length and person) or _is_a_word(run[0][:length], scope, marker):
            return run[0]
        is_surname = katakana(run[0][:length]) == person.sounds[0]
        return (person.surname if is_surname else person.full_name) + run[0][length:]

    return _KANA.sub(written, text)


def _is_a_word(letters: str, scope: Scope, marker: Marker) -> bool:
    vocabulary = marker.vocabulary
    is_listed = letters in vocabulary.labels or letters in vocabulary.days or bool(marker.pack.named(letters))
    return is_listed or (letters == katakana(letters) and scope.count(letters) > 0)


def _letters_naming(person: Person, run: re.Match[str]) -> int:
    """How many of the run's first letters name the person. Katakana is set off, so all of it must."""
    if not person.sounds:
        return 0
    family, given, *_ = (*person.sounds, "")
    heard = katakana(run[0])
    names = {family, given, family + given, family + given[:2], family[:2] + given[:2], family[:2] + given}
    for length in [len(heard)] if heard == run[0] else range(len(heard), 1, -1):
        letters = heard[:length]
        is_start = family.startswith(letters) or given.startswith(letters)
        is_set_off = heard == run[0] and (length >= _SHORTEST or run.start() == 0)
        is_clipped = _HONORIFIC.match(run.string, run.start() + length) or is_set_off
        if (letters in names and length >= _SHORTEST) or (is_start and is_clipped):
            return length
    return 0
