"""Releases: packing one, and loading, verifying, comparing, exporting and importing it."""
