"""Other shapes for a lesson to light: ours, and a reader's own files."""
