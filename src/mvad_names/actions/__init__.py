"""Features of what a body does over a track."""
