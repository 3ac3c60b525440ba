"""What the analyser finds in a sentence. Every `start` and `end` indexes `Sentence.text`, which is normalised."""

from typing import Literal

from msgspec import Struct

Voice = Literal["active", "passive", "causative"]
Form = Literal["verb", "noun", "mention", "state"]


class Entity(Struct, frozen=True, gc=False):
    """A name or a quantity.

    `kind` is person, team, organisation, place, date, score, number, or a class of the lexicon's own (inning, record).
    `ids` are the lexicon's candidates: one when the name is certain, none when the lexicon lacks it.
    `value` is the text in plain form: 10回 for 十回, 3-2 for 3対2, a name without its title.
    `team` is the team that the text itself gives a person (広島・栗林), by its id or, lacking one, its name.
    """

    kind: str
    text: str
    start: int
    end: int
    ids: tuple[str, ...] = ()
    value: str = ""
    team: str = ""


class Word(Struct, frozen=True, gc=False):
    """A UniDic short unit, or a whole name, term or quantity.

    `lemma` is one spelling for all variants (上げる for あげ, 打つ for 打て); `base` keeps the writer's spelling.
    `reading` is in katakana, `detail` is UniDic's third level of part of speech, and `form` its inflection.
    """

    surface: str
    lemma: str
    pos: str
    subpos: str
    detail: str
    form: str
    base: str
    reading: str
    start: int
    end: int
    entity: Entity | None = None


class Phrase(Struct, frozen=True, gc=False):
    """A bunsetsu. `parent` is the index of the phrase that it depends on, or -1 for the last."""

    start: int
    end: int
    parent: int


class Argument(Struct, frozen=True, gc=False):
    """One filler of a case.

    `case` is that of the active voice: ガ ヲ ニ ト デ カラ ヘ マデ ヨリ ノ, 時間, 修飾, or 使役 for who causes the act.
    `text` is the noun phrase without its particle (先発・能見) and `head` its main word (能見).
    `carried` marks a filler from another clause. One from an earlier sentence has the empty span (0, 0), and its
    entity's span belongs to that sentence.
    `wh` is what a question word asks for: who, what, where, when, why, how, which or amount.
    """

    case: str
    text: str
    head: str
    start: int
    end: int
    entity: Entity | None = None
    carried: bool = False
    wh: str = ""


class Frame(Struct, frozen=True, gc=False):
    """A predicate with its arguments. `start` and `end` span its clause, and `surface` stands at `at`.

    `form` is verb, noun (好投。 and 田中の好投), mention (an event only named: 森下の適時打で) or state (adjective or
    copula). `planned` covers what is not reported as fact: plans, hopes, conditions and the future.
    """

    predicate: str
    surface: str
    at: int
    start: int
    end: int
    arguments: tuple[Argument, ...]
    form: Form = "verb"
    voice: Voice = "active"
    negated: bool = False
    planned: bool = False
    importance: float = 0.0
    important: bool = True

    def filling(self, case: str) -> list[Argument]:
        """The arguments of one case, in the text's order."""
        return [argument for argument in self.arguments if argument.case == case]


class Sentence(Struct, frozen=True, gc=False):
    """An analysed sentence, found at `start` in the normalised form of the whole text."""

    text: str
    start: int
    words: tuple[Word, ...]
    entities: tuple[Entity, ...]
    phrases: tuple[Phrase, ...]
    frames: tuple[Frame, ...]
