"""News: from feeds to articles, facts, an index and matches."""
