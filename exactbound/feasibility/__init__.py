"""Whether a system has a solution, with exactly checked evidence either way."""

from exactbound.feasibility.verdict import Verdict, decide

__all__ = ["Verdict", "decide"]
