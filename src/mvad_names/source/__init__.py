"""Finding what a source holds. Nothing here writes to it."""
