"""Hearing a question with the help of the domain: what to expect, and how to mend what was misheard."""
