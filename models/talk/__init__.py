"""Small talk: an LSTM encoder-decoder over blended word vectors, its training and its weights."""
