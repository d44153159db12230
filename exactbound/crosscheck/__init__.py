"""Checks of numeric libraries against exact arithmetic, one call each."""

from exactbound.crosscheck import adapters
from exactbound.crosscheck.hard import hard_instances
from exactbound.crosscheck.instances import Instance
from exactbound.crosscheck.perceptron import PerceptronCheck, check_perceptron
from exactbound.crosscheck.routines import RoutineCheck, check_routine

__all__ = [
    "Instance",
    "PerceptronCheck",
    "RoutineCheck",
    "adapters",
    "check_perceptron",
    "check_routine",
    "hard_instances",
]
