"""Workspaces as files and links, and on disk between visits."""
