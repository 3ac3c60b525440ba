"""Reading an article: its clauses, who is in it, what each did, and its games."""
