"""Japanese: tokens, the predicate-argument parser, word vectors and the small-talk generator."""
