"""Against the original: tracing, recordings, live pages, diagnosis and the report."""
