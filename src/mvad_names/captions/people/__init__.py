"""Who a movie's captions mention: words, the phrases that they form, and the characters that those name."""
