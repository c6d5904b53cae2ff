"""The page that `check` and `compare` write."""
