"""Plumbing that every part shares: work and progress, files, compilation, JSON, LaTeX and text."""
