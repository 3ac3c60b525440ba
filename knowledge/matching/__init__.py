"""Finding the facts that answer a question."""
