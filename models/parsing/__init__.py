"""A predicate-argument analyser for Japanese news, on MeCab."""
