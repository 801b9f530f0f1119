"""Run extractors in parallel, through the cache."""
