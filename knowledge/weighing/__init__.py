"""Weighing the clauses that may answer a question against each other, and against saying that none does."""
