"""The proof of Amaldi and Hauser on one instance: flats, radii, the gauge and its inclusions."""

from exactbound.gauge.body import Body, Gauge, Levels
from exactbound.gauge.cuts import Pass, Radii, Update, radii
from exactbound.gauge.cylinders import Cylinder, Inclusion
from exactbound.gauge.flats import Flat, Flats
from exactbound.gauge.plane import Planar, planar
from exactbound.gauge.section5 import inclusions

__all__ = [
    "Body",
    "Cylinder",
    "Flat",
    "Flats",
    "Gauge",
    "Inclusion",
    "Levels",
    "Pass",
    "Planar",
    "Radii",
    "Update",
    "inclusions",
    "planar",
    "radii",
]
