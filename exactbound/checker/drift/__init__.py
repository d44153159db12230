"""What the rules `epochs`, `most-violated` and `random` share. Begin with `theorem.py`."""
