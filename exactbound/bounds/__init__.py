"""Bounds on every iterate of every run: one module a method, each with its proof."""
