"""Describing a movie's uncaptioned clips, with named people and boxed objects."""
