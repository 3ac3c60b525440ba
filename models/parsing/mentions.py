"""Events that a noun phrase names: 田中の好投, 森下の適時打, 先発は誰."""

from models.parsing import grammar
from models.parsing.chunks import Chunk
from models.parsing.fillers import asks, conjuncts, to_argument
from models.parsing.lexicon import Lexicon
from models.parsing.predicates import event_name, event_word
from models.parsing.records import Form, Frame, Word


def mentions(text: str, chunks: list[Chunk], lexicon: Lexicon) -> list[Frame]:
    """A frame for each event noun whose doer is named or asked for."""
    doers = [(phrase, _doer(phrase)) for phrase in chunks if phrase.kind == "noun" and not phrase.form]
    events = [(phrase, doer, event_word(phrase, lexicon)) for phrase, doer in doers if doer]
    return [_frame(text, phrase, doer, event, lexicon) for phrase, doer, event in events if event]


def _doer(phrase: Chunk) -> Chunk | None:
    parent = phrase.parent
    if parent and parent.form == "state" and asks(parent) == "who":
        return parent
    owners = [child for child in phrase.children if child.marker == "の" and child.actor]
    return owners[-1] if owners and not phrase.actor else None


def _frame(text: str, phrase: Chunk, doer: Chunk, event: Word, lexicon: Lexicon) -> Frame:
    asked = doer is phrase.parent
    arguments = [to_argument(text, "ガ", each) for each in ([doer] if asked else conjuncts(doer))]
    others = [child for child in phrase.children if child.marker == "の" and child is not doer]
    arguments += [to_argument(text, "時間" if other.time else "ノ", other) for other in others]
    if len(phrase.words) > 1 or event.detail == "record":
        arguments.append(to_argument(text, "修飾", phrase))
    form: Form = "noun" if asked or event.surface in lexicon.deeds else "mention"
    start, end = min(doer.start, phrase.start), max(doer.end, phrase.words[-1].end)
    return Frame(
        event_name(event), event.surface, event.start, start, end, tuple(arguments), form, planned=_is_hoped(phrase)
    )


def _is_hoped(phrase: Chunk) -> bool:
    intended = phrase.parent is not None and phrase.parent.head.lemma in grammar.INTENDING_VERBS
    return intended or phrase.words[-1].surface in grammar.PLAN_NOUNS
