"""What to say and how to word it, as pure functions of the news, the history and the time."""
