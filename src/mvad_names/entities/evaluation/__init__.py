"""The challenge's metrics and submission, and the paper's tables."""
