"""From snapshots to verdicts: `check`, `compare`, the mistakes and the report."""
