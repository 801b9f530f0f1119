"""Signal processing that the extractors build on, as pure functions on arrays."""
