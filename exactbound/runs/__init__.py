"""Exact iterates: making them, and auditing those that others made."""
