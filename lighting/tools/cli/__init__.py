"""Arguments and commands."""
