"""Exact numbers, directed rounding and linear algebra over the rationals."""
