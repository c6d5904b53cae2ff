"""A shader as a syntax tree: WebGL's rules for it, and a variant that reports its own values."""
