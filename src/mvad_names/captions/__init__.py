"""Captions and casts: reading them, finding who they mention, splitting their clips, and writing them back.

`read` picks the `files`, parses them with `formats`, and has `place` give each caption its movie, video and clip.
`mentions` finds their `people`, `split` shares out the clips, and `write` puts names into copies of the files.
"""
