"""Japanese WordNet's nouns, through nltk. Only training reads it: loading takes seconds and 300 MB."""

from collections import defaultdict

from nltk.corpus import wordnet

from models.errors import ModelError
from models.tokens import normalise
from models.vectors.blend import Taxonomy


def load_taxonomy() -> Taxonomy:
    """Read every noun concept, counting "is an instance of" as a hypernym, since places and people have no other."""
    synsets: defaultdict[str, list[str]] = defaultdict(list)
    words, hypernyms = {}, {}
    try:
        for synset in wordnet.all_synsets("n"):
            name = synset.name()
            words[name] = sorted({normalise(word) for word in synset.lemma_names("jpn")})
            hypernyms[name] = sorted(above.name() for above in synset.hypernyms() + synset.instance_hypernyms())
            for word in words[name]:
                synsets[word].append(name)
    except LookupError:
        raise ModelError("WordNet is not installed; run `python -m nltk.downloader wordnet omw-2.0`.") from None
    return Taxonomy(dict(synsets), words, hypernyms)
