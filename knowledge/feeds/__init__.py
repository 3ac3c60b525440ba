"""From a publisher's bytes to clean articles: fetching, reading, and telling new stories from edits and repeats."""
