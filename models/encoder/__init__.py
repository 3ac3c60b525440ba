"""A pretrained text encoder, which each task adapts with a few weights of its own."""
