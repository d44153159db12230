"""Auditing another program's trace: exhibit a run that prints as it, or prove there is none."""
