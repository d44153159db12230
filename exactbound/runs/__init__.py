"""Exact iterates."""
