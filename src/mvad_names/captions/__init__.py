"""Captions and casts: reading them, finding who they mention, splitting their clips, and writing them back."""
