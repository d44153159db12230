"""Checks an exactbound certificate, trusting nothing in it.

This package imports only the standard library, and computes only in integers and fractions.
Beside a copy of this folder, run `python -m checker CERT [METHOD]`.

To trust one claim, read:

- the parser: `parser.py` for the file, `fields.py` for its values, `instance.py` for their meaning;
- `arithmetic.py`;
- that claim's file in `rules/`, and what it imports.

Each rule states its theorem. The project's docs/ hold the longer proofs.
"""
