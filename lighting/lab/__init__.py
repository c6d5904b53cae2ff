"""Seeing why: the window, its panel, the overlays, the probe and other shapes."""
