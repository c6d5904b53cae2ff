"""The lab in a window: its panel, its keys and its clock."""
