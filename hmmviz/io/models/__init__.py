"""Models in our own JSON, and as other tools keep them."""
