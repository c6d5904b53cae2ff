"""Holds a lesson or a page against the original: pixels and calls."""
