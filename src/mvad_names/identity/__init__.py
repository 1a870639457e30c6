"""Who each face is.

`infer.identify` joins what `by_captions` and `by_looks` make of a movie's `evidence` into each face's chances, and
`labels` keeps the sure ones. `annotate`, the stages after it and the review app all call it.
"""
