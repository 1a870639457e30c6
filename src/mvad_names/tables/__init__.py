"""The schema of every table, one module a subject."""
