"""People's decisions on faces, mentions and the cast: the log that keeps them, and how they apply."""
