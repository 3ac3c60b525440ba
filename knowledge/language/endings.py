"""Turning the end of a report's clause into the end of a polite sentence, with its tense and negation kept."""

from collections.abc import Mapping, Sequence

from models.parsing.records import Word

_I_ROW = dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True))
_BEFORE_ICHIDAN_RU = "いきぎじちにびみりえけげせぜてでねべめれ見出得寝着居経"
_IRREGULAR = {"する": "し", "来る": "来", "くる": "き", "ずる": "じ"}
_JOINING = ("も", "など", "ものの", "もの", "の", "他", "ほか")  # These join clauses only after a predicate.
_BEFORE_A_VERB = ("に", "が", "で", "と", "て", "、", "へ", "から")
_LONGEST_PHRASE = 20  # Words with no particle among them.
_INFLECTED = ("動詞", "助動詞", "形容詞")


def polite_ending(
    words: Sequence[Word], completions: Mapping[str, str], *, is_past: bool, is_event: bool
) -> tuple[int, str] | None:
    """Where to cut the clause and what to add there, or None if it can only be quoted.

    `is_past` is the tense of a clause that shows none. `completions` supply the verb that a report leaves out.
    Unless the clause `is_event`, a closing noun tells what still holds: 価格は3800円.
    """
    whole = _without_asides(words)
    words = _without_joints(whole)
    if not words or _is_a_list(words):
        return None
    last = words[-1]
    if last.pos in _INFLECTED:
        is_plain = last.form.startswith(("終止", "連体")) and last.lemma != "ず"
        return _inflected(words, is_past=is_past and (not is_plain or (len(words) < len(whole) and _is_act(last))))
    text = "".join(word.surface for word in words[-4:])
    if suffix := max((suffix for suffix in completions if text.endswith(suffix)), key=len, default=None):
        has_object = next(
            (
                w.surface == "を"
                for w in reversed(words)
                if w.surface == "を" or w.pos == "動詞" or w.subpos == "接続助詞"
            ),
            False,
        )
        if not (has_object and completions[suffix].startswith("を")):
            return last.end, completions[suffix]
    if last.pos not in ("名詞", "接尾辞", "形状詞") and last.surface not in ("だけ", "のみ", "ずつ"):
        return None
    if _takes_suru(words):
        return last.end, "しました" if is_past else "します"
    return last.end, "でした" if is_past and is_event else "です"


def _is_a_list(words: Sequence[Word]) -> bool:
    return len(words) > _LONGEST_PHRASE and all(
        word.pos not in ("助詞", *_INFLECTED) for word in words[-_LONGEST_PHRASE:]
    )


def _takes_suru(words: Sequence[Word]) -> bool:
    """Whether the closing noun is a verb without its する: 指名を受けて入団, 開幕戦で初対決, but not 7回無失点."""
    before = [word for word in words[:-1] if word.surface not in ("初", "再", "来日", "プロ", "今季")]
    if not before or before[-1].surface == "を":
        return bool(before)
    is_joined = before[-1].surface in _BEFORE_A_VERB or before[-1].pos == "副詞" or before[-1].form.startswith("連用")
    return words[-1].detail == "サ変可能" and is_joined


def _is_act(word: Word) -> bool:
    """Before と or が, a report tells a past act in the plain present: 先制すると. A state is really present."""
    return word.pos != "形容詞" and word.base not in ("いる", "ある", "だ", "ない", "いう", "です", "ます")


def _without_asides(words: Sequence[Word]) -> list[Word]:
    kept = list(words)
    while kept and (
        kept[-1].surface == ")" or (kept[-1].pos in ("補助記号", "空白") and kept[-1].surface not in "」』")
    ):
        if kept.pop().surface == ")":
            while kept and kept.pop().surface != "(":
                pass
    return kept


def _without_joints(words: list[Word]) -> list[Word]:
    while len(words) > 1 and (
        words[-1].subpos == "接続助詞" or (words[-1].surface in _JOINING and _has_predicate(words))
    ):
        words = words[:-1]
    return words[:-1] if len(words) > 1 and words[-1].surface in ("で", "と") and words[-1].pos == "助詞" else words


def _has_predicate(words: Sequence[Word]) -> bool:
    return words[-2].pos in _INFLECTED or words[-2].surface in ("ながら", "もの", "て")


def _inflected(words: Sequence[Word], *, is_past: bool) -> tuple[int, str] | None:
    last, rest = words[-1], words[:-1]
    if last.pos == "助動詞" and last.lemma == "た" and rest:
        polite = rest[-1].lemma in ("ます", "です")
        return (last.end, "") if polite else _inflected(rest, is_past=True)
    if last.lemma in ("ます", "です"):
        return last.end, ""
    if last.pos == "助動詞" and last.lemma in ("ない", "ず") and rest:
        if rest[-1].lemma == "ます":
            return last.end, ""
        return rest[-1].start, _stem(rest[-1]) + ("ませんでした" if is_past else "ません")
    if last.lemma == "だ":
        return last.start, "でした" if is_past else "です"
    if last.lemma == "無い":
        return last.start, "ありませんでした" if is_past else "ありません"
    if last.pos == "形容詞" or last.lemma in ("たい", "らしい"):
        return last.start, (last.base[:-1] + "かった" if is_past else last.base) + "です"
    if last.form.startswith(("命令", "意志", "仮定")) or last.base[-1:] not in _I_ROW:
        return None
    if last.base == "ある" and rest and rest[-1].surface == "で":
        return rest[-1].start, "でした" if is_past else "です"
    return last.start, _stem(last) + ("ました" if is_past else "ます")


def _stem(verb: Word) -> str:
    """The form that ます follows."""
    base = verb.base
    if verb.form == "連用形-一般" or (
        verb.form.startswith("未然") and verb.surface[-1] in _BEFORE_ICHIDAN_RU and not base.endswith("する")
    ):
        return verb.surface
    if irregular := next(
        (ending for ending in _IRREGULAR if base == ending or (base.endswith(ending) and ending[0] in "すず")), ""
    ):
        return base.removesuffix(irregular) + _IRREGULAR[irregular]
    is_plain = verb.surface == base
    if base.endswith("る") and (base[-2:-1] in _BEFORE_ICHIDAN_RU if is_plain else verb.surface == base[:-1]):
        return base[:-1]
    return base[:-1] + _I_ROW.get(base[-1:], "")
