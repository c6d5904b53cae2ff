"""Opens a page in a browser, and takes a snapshot of each canvas."""
