"""Equations 1 to 6 on a small graph. Each word's vector is its own axis, so a blend reads as a recipe."""

import numpy as np
import pytest

from models.vectors.blend import Blend, Taxonomy

AXES = ["olive", "drupe", "stone fruit", "fruit", "food", "green", "colour", "oil", "unlisted"]
VECTORS = dict(zip(AXES, np.eye(len(AXES), dtype=np.float32), strict=True))
CONCEPTS = {  # Concept: its words, and its hypernyms.
    "olive.fruit": (["olive"], ["drupe"]),
    "drupe": (["drupe", "stone fruit"], ["fruit"]),
    "fruit": (["fruit"], ["food"]),
    "food": (["food"], []),
    "green": (["green", "verdant"], ["wordless"]),
    "wordless": ([], ["colour"]),
    "colour": (["colour"], []),
    "oil.food": (["oil"], ["food", "dead end"]),
    "oil.paint": (["oil"], ["colour", "food"]),
    "dead end": ([], []),
    "damson": (["damson"], ["drupe"]),
    "loop.a": (["looped"], ["loop.b"]),
    "loop.b": ([], ["loop.a"]),
}
TAXONOMY = Taxonomy(
    synsets={w: [s for s in CONCEPTS if w in CONCEPTS[s][0]] for words, _ in CONCEPTS.values() for w in words},
    words={name: words for name, (words, _) in CONCEPTS.items()},
    hypernyms={name: above for name, (_, above) in CONCEPTS.items()},
)


def recipe(word, **settings):
    vector = Blend(VECTORS, TAXONOMY, **settings).word(word)
    return pytest.approx({axis: float(share) for axis, share in zip(AXES, vector, strict=True) if share})


def test_two_levels_of_hypernyms_weigh_as_in_figure_4():
    assert recipe("olive") == {"olive": 0.6, "drupe": 0.12, "stone fruit": 0.12, "fruit": 0.16}


def test_depth_and_ratio_are_settings():
    assert recipe("olive", depth=1, ratio=0.5) == {"olive": 0.5, "drupe": 0.25, "stone fruit": 0.25}


@pytest.mark.parametrize("settings", [{"depth": 0}, {"ratio": 0}])
def test_with_no_hypernyms_only_synonyms_are_added(settings):
    assert recipe("drupe", **settings) == {"drupe": 0.5, "stone fruit": 0.5}


def test_a_concept_without_words_is_passed_through_at_no_cost_in_depth():
    assert recipe("green", depth=2) == {"green": 0.6, "colour": 0.4}


def test_senses_and_hypernyms_are_averaged_and_empty_branches_left_out():
    assert recipe("oil") == {"oil": 0.6, "food": 0.3, "colour": 0.1}


def test_a_noun_that_word2vec_lacks_takes_its_synonyms_vector():
    assert recipe("verdant") == {"green": 0.6, "colour": 0.4}


def test_a_noun_with_no_known_synonym_takes_its_hypernyms_vector():
    assert recipe("damson") == {"drupe": 0.3, "stone fruit": 0.3, "fruit": 0.24, "food": 0.16}


def test_a_word_outside_wordnet_keeps_its_own_vector():
    assert recipe("unlisted") == {"unlisted": 1}


@pytest.mark.parametrize("word", ["looped", "unheard of"])
def test_a_word_with_nothing_to_blend_has_no_vector(word):
    assert Blend(VECTORS, TAXONOMY).word(word) is None
