"""How often a hidden name is found: the `accuracy` of five `methods`, the `paper`'s among them."""
