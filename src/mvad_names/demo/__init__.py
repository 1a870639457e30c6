"""Three short cartoon movies, drawn from a seed, whose ground truth is known."""
