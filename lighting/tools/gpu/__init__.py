"""Contexts, framebuffers, our own programs, and pictures."""
