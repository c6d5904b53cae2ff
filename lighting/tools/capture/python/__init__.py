"""Hosts a Python program, and takes a snapshot of it."""
