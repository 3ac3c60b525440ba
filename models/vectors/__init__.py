"""Word vectors: word2vec, and its blend with WordNet (Aso et al. 2019)."""
