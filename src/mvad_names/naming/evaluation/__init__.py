"""How often a hidden name is found: each method, the `paper`'s too, gets a `trial` and an `accuracy`."""
