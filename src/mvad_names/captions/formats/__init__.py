"""The layouts of caption files. Each parser says where in its file every caption stands."""
