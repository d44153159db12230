"""Checking the iterates that another program made."""
