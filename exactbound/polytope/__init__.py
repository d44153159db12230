"""Invariant unions of polytopes: proposed in floating point, then checked exactly."""
