"""Joining the two papers: a movie's uncaptioned clips described, with named people and boxed objects."""
