"""What one feed, page or server may cost."""

BYTES = 5_000_000  # Of one response, after decompression.
SECONDS = 20  # For one fetch, from looking up the host to the last byte after the last redirect.
REDIRECTS = 5
ITEMS = 1000  # In one fetched feed. Files have no limit.
FEEDS_PER_SERVER = 20
ARTICLES_PER_DAY = 500  # New or edited, from a feed that only servers follow. The store is the operator's memory.
URL_LENGTH = 2000
TITLE_LENGTH = 300  # Characters kept of a feed's headline.
BODY_LENGTH = 20_000  # Characters kept of a feed's or a page's text.
OPML_BYTES = 1_000_000
