"""From a snapshot to a verdict: measure each draw, then explain what fails by repairing it."""
