"""Who each face is.

`propose` joins what `by_captions` and `by_looks` make of a movie's `evidence` into a chance for each name, and
`labels` keeps the sure ones.
"""
