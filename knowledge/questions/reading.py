"""Reading a fan's message into a `Question`."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.domain.analyser import Analyser
from knowledge.domain.spelling import plain_kanji
from knowledge.index import Scope
from knowledge.language.days import NamedDay, day_in_question
from knowledge.language.marks import Mark, Marker
from knowledge.questions.asking import gap_of, manner_of
from knowledge.questions.kana import with_written_names
from knowledge.questions.names import with_known_names, with_names_set_off
from knowledge.questions.needs import cue_words, needs_of
from knowledge.questions.records import Name, Need, Question, Stance
from knowledge.reading.clauses import Mention, mentions_in
from models.parsing.records import Sentence
from models.tokens import normalise

MAX_CHARS = 300
_LONG_CHARS, _LONG_ITEMS = 24, 4
_DECORATION = re.compile(
    r"https?://\S+|<[@#:a][^>]*>|[^\w\s、。,.?!・/()「」&%+-]|(?<![A-Za-z])[wW]+(?![A-Za-z])|\(笑\)"
)
_BOOKISH_END = re.compile("(?<=は)(誰|どこ|何|いつ)か(?=[。?]|$)")  # Anywhere else, 誰か is somebody.
_SAID_WHAT = re.compile(r"(?<![るたいだ])(?:なんて|何て)(?=\?)|(?<=は)(?:なんて|何て)$")  # 監督はなんて？
_NOT_WITHIN_KATAKANA = "(?!(?<=[ァ-ヶー])[ァ-ヶー])"
_IDLE_CUES = {"?filler", "?personal", "?everyday", "?minor", "?asks"}
_NOUN_LETTER = re.compile("(?!監督|選手|投手)[一-龥ァ-ヶ]")
_KANA_AFTER_KANJI = re.compile("[一-龥]+[ぁ-んァ-ヶー]+")
_REMARK = re.compile(r"[^、。!\s]*[ぁ-ん]ー*[、。!\s]+")


class QuestionReader:
    def __init__(self, analyser: Analyser, marker: Marker) -> None:
        self._analyser, self._marker, self._vocabulary = analyser, marker, marker.vocabulary
        # Spellings and nicknames are replaced before analysis, so that the words around them are cut rightly.
        plain = self._vocabulary.spellings | self._vocabulary.nicknames
        self._plain = {word: spelling for word, spelling in plain.items() if not marker.pack.named(word)}
        choices = "|".join(map(re.escape, sorted(self._plain, key=len, reverse=True)))
        self._variant = re.compile(f"{_NOT_WITHIN_KATAKANA}(?:{choices}){_NOT_WITHIN_KATAKANA}")

    def analyse(self, text: str, scope: Scope) -> Sentence:
        text = _DECORATION.sub(" ", normalise(text[:MAX_CHARS])).strip()
        text = _BOOKISH_END.sub(r"\1ですか", text)
        text = _SAID_WHAT.sub(r"\g<0>言った", text)
        text = self._variant.sub(self._plainly, text)
        text = with_written_names(with_names_set_off(text, scope, self._marker), scope, self._marker)
        sentence = self._analyser.question(text)
        return with_known_names(sentence, scope, self._marker)

    def read(self, message: str, scope: Scope) -> Question:
        sentence = self.analyse(message, scope)
        day = day_in_question(sentence.text, scope.at, self._vocabulary)
        question = self._question(sentence, day)
        # In a long question a date is one more thing that describes the answer, and may be of any year.
        is_described = question.is_long and day and sentence.text[day.start].isdigit()
        return self._from_the_players_side(self._question(sentence, None) if is_described else question, scope)

    def _plainly(self, found: re.Match[str]) -> str:
        """A space keeps the name from running into the next one: ノムさんキヨシ."""
        is_joined = found[0] in self._vocabulary.nicknames and _NOUN_LETTER.match(found.string, found.end())
        return self._plain[found[0]] + " " * bool(is_joined)

    def _question(self, sentence: Sentence, day: NamedDay | None) -> Question:
        text = sentence.text
        dated = range(day.start, day.end) if day else range(0)
        marks = [mark for mark in self._marker.phrases(sentence) if mark.start not in dated]
        start = _past_remarks(sentence, marks, dated)
        marks = [mark for mark in marks if mark.start >= start]
        cues = {term[1:] for mark in marks for term in mark.terms if term[0] == "?"} | manner_of(text)
        cues |= {"suffers" for frame in sentence.frames if frame.voice == "passive"}
        cues |= {"personal" for word in sentence.words if word.pos == "動詞" and word.form.startswith("意志")}
        needs = needs_of(sentence, marks, {*dated, *range(start)}, self._marker)
        gap, counts = gap_of(text, marks, cues, needs, self._vocabulary)
        frames = sorted(sentence.frames, key=lambda frame: -frame.importance)
        question = Question(
            needs=tuple(needs),
            cue_words=tuple(cue_words(sentence, marks, self._marker)),
            gap=gap,
            counts=counts,
            day=day.day if day else None,
            cues=frozenset(cues),
            patterns=tuple(term for frame in frames for term in self._marker.pattern_terms(frame)),
            text=text[start:],
            is_of_domain=any(self._vocabulary.is_of_domain(term) for mark in marks for term in mark.terms),
        )
        return self._with_people(question, sentence, marks)

    def _with_people(self, question: Question, sentence: Sentence, marks: Sequence[Mark]) -> Question:
        text, suffers = sentence.text, "suffers" in question.cues
        listed = {position for mark in marks for position in range(mark.start, mark.end)}
        mentions = [mention for mention in mentions_in(sentence) if mention.entity.start not in listed]
        teams = [(team, mention.link) for mention in mentions if (team := self._marker.team_id(mention.entity))]
        names = tuple(self._name(mention, suffers=suffers) for mention in mentions if mention.entity.kind == "person")
        who = next((mark.end for mark in marks if "?who" in mark.terms), len(text))
        particle = next((particle for particle in ("から", "に", "を") if text.startswith(particle, who)), "")
        return replace(
            question,
            teams=tuple(dict.fromkeys(team for team, _ in teams)),
            side=next((team for team, link in teams if link not in ("戦", "に", "から")), ""),
            names=names,
            gap_stance=_stance(particle, suffers=suffers) if question.gap == "who" else "",
            is_long=_is_long(question, len(mentions)),
        )

    def _name(self, mention: Mention, *, suffers: bool) -> Name:
        entity = mention.entity
        surname, written = self._marker.surname(entity), plain_kanji(entity.value or entity.text).replace(" ", "")
        players = self._marker.players(entity)
        stance = "" if mention.link == "の" else _stance(mention.link, suffers=suffers)
        stated = entity.team if self._marker.pack.team(entity.team) else ""
        if len({player.full_name for player in players}) == 1 and written != surname:
            return Name(
                surname, plain_kanji(players[0].full_name), stated or players[0].team * players[0].active, stance
            )
        # A given name in kana tells no namesakes apart, since the news writes it in kanji.
        is_fuller = surname in written and not _KANA_AFTER_KANJI.fullmatch(written)
        return Name(surname, written if is_fuller else surname, stated, stance)

    def _from_the_players_side(self, question: Question, scope: Scope) -> Question:
        """A player's 勝った is his own win, and 点を取られた is runs allowed."""

        def renamed(term: str) -> str:
            concept = self._vocabulary.concepts.get(f"={term[1:]}") if term[0] in "=#" else None
            if concept and concept.suffered and "suffers" in question.cues and question.gap != "who":
                return term[0] + concept.suffered
            if concept and concept.last and "last" in question.cues and question.gap == "who":
                return term[0] + concept.last
            return term[0] + concept.personal if concept and concept.personal and is_personal else term

        is_personal = not question.is_long and question.gap in (
            ("", "how") if question.names else ("who",) if question.teams else ()
        )
        known = [person for name in question.names[:1] if (person := scope.person(name.surname))]
        # A school may have been read as a person, and then has no role or a batter's.
        is_personal &= not known or bool(known[0].team) or [known[0].role] == self._vocabulary.roles[:1]
        needs = tuple(Need(need.kind, tuple(map(renamed, need.terms)), need.literal) for need in question.needs)
        return replace(question, needs=needs, counts=tuple(map(renamed, question.counts)))


def _is_long(question: Question, names: int) -> bool:
    """A question all in known concepts is matched by them, however many it has."""
    has_own_words = any(need.kind in ("noun", "name", "verb") for need in question.needs)
    return len(question.text) >= _LONG_CHARS and len(question.firm_needs) + names >= _LONG_ITEMS and has_own_words


def _past_remarks(sentence: Sentence, marks: Sequence[Mark], dated: range) -> int:
    """Where the question begins, after any remarks that have nothing to do with the news: 仕事で見れんかった、"""
    telling = [mark.start for mark in marks if not {*mark.terms} <= _IDLE_CUES]
    telling += [*dated[:1], *(word.start for word in sentence.words if word.entity or word.subpos == "固有名詞")]
    start = 0
    while telling and (remark := _REMARK.match(sentence.text, start)) and remark.end() <= min(telling):
        last = [word for word in sentence.words if word.end < remark.end()][-1:]
        if last and (last[0].subpos in ("格助詞", "係助詞") or last[0].surface in ("やつ", "の", "って")):
            break
        start = remark.end()
    return start


def _stance(particle: str, *, suffers: bool) -> Stance:
    """In 近藤に打たれた, 近藤 did it and the subject underwent it; in 松山から打った it is the other way round."""
    if suffers:
        return "did" if particle == "に" else "underwent"
    return "underwent" if particle in ("から", "を") else "did"
