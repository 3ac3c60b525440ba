"""Run one parser in a process of its own: `PYTHON parser_runner.py gaiya|ginza < sentences.json`.

GiNZA's interpreter has none of Gaiya's packages, so each parser is imported only when asked for. Both give, for
each sentence, its frames and its phrases as (start, end, parent), and each frame and argument its offset.
"""

import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

Parsed = dict[str, Any]
# A parser's own call, which is timed, and the conversion of one of its results, which is not.
Runner = tuple[Callable[[list[str]], list[Any]], Callable[[Any], Parsed]]

_CASES = {"が": "ガ", "を": "ヲ", "に": "ニ"}
_TIMES = ("回", "日", "年", "月", "時", "表", "裏", "後", "前", "間", "ぶり")


def _gaiya() -> Runner:
    from knowledge.domain.analyser import Analyser
    from knowledge.domain.pack import load_pack

    return Analyser(load_pack("npb")).analyse_all, _from_gaiya


def _from_gaiya(sentences: Any) -> Parsed:
    phrases: list[tuple[int, int, int]] = []
    frames = []
    for s in sentences:
        first = len(phrases)
        phrases += [(s.start + p.start, s.start + p.end, p.parent + first if p.parent >= 0 else -1) for p in s.phrases]
        for f in (f for f in s.frames if f.form in ("verb", "noun")):
            args = [{"case": a.case, "text": a.text, "last": s.start + a.end - 1 if a.end else -1} for a in f.arguments]
            frames.append(
                {
                    "predicate": f.predicate,
                    "surface": f.surface,
                    "important": f.important,
                    "at": s.start + f.at,
                    "args": args,
                }
            )
    return {"frames": frames, "phrases": phrases}


def _ginza() -> Runner:
    import spacy

    nlp = spacy.load("ja_ginza")
    return (lambda texts: list(nlp.pipe(texts, batch_size=32))), _from_ginza


def _from_ginza(doc: Any) -> Parsed:
    spans = [span for sentence in doc.sents for span in sys.modules["ginza"].bunsetu_spans(sentence)]
    owner = {token.i: i for i, span in enumerate(spans) for token in span}
    parents = [owner.get(span.root.head.i, -1) for span in spans]
    phrases = [(span.start_char, span.end_char, -1 if parents[i] == i else parents[i]) for i, span in enumerate(spans)]
    frames = [
        {"predicate": token.lemma_, "surface": token.text, "at": token.idx, "args": list(_ginza_arguments(token))}
        for token in doc
        if token.dep_ != "fixed" and (token.pos_ == "VERB" or (token.dep_ == "ROOT" and "サ変" in token.tag_))
    ]
    return {"frames": frames, "phrases": phrases}


def _ginza_arguments(verb: Any) -> Iterator[Parsed]:
    """Cases from GiNZA's tree, with rules for relative clauses, shared subjects and passives."""
    found = [(case, child) for child in verb.children if (case := _ginza_case(child))]
    cases = {case for case, _ in found}
    if verb.dep_ == "acl" and verb.head.text not in ("こと", "もの", "ため"):
        found += [] if {"ガ", "ヲ"} <= cases else [("ヲ" if "ガ" in cases else "ガ", verb.head)]
    elif "ガ" not in cases:
        earlier = [
            t for t in verb.doc[: verb.i] if _ginza_case(t) == "ガ" and (t.head.dep_ != "acl" or t.head.i > verb.i)
        ]
        found += [("ガ", subject) for subject in earlier[-1:]]
    passive = any(child.lemma_ in ("れる", "られる") for child in verb.children)
    for case, noun in found:
        for each in (noun, *(child for child in noun.children if child.dep_ == "nmod" and _particles(child) == ["と"])):
            start = min([each.i] + [child.i for child in each.lefts if child.dep_ in ("compound", "nummod")])
            active = {"ガ": "ヲ", "ニ": "ガ"}.get(case, case) if passive else case
            if not (passive and case == "ガ" and "ヲ" in cases):
                yield {"case": active, "text": verb.doc[start : each.i + 1].text, "last": each.idx + len(each) - 1}


def _particles(noun: Any) -> list[str]:
    return [child.text for child in noun.children if child.dep_ == "case" and not list(child.children)]


def _ginza_case(noun: Any) -> str:
    particles = _particles(noun)
    if noun.dep_ not in ("nsubj", "obj", "iobj", "obl", "dislocated") or (
        noun.text.endswith(_TIMES) and "を" not in particles
    ):
        return ""
    return _CASES.get(particles[0] if particles else "", "ガ" if noun.dep_ == "nsubj" else "")


def run(name: str) -> None:
    parse, convert = {"gaiya": _gaiya, "ginza": _ginza}[name]()
    texts = json.load(sys.stdin)
    parse(["準備ができた。"])
    start = time.process_time()
    results = parse(texts)
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    report = {"seconds": seconds, "megabytes": megabytes, "torch": "torch" in sys.modules}
    json.dump(report | {"parsed": [convert(result) for result in results]}, sys.stdout)


if __name__ == "__main__":
    run(sys.argv[1])
