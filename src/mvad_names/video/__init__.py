"""Reading and writing video, and finding its shots."""
