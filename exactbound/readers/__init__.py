"""Files and data frames to systems: one module a format, listed in `formats`."""

from exactbound.readers.loading import Source, as_system, labelled, load, load_each
from exactbound.readers.options import PointOptions, ReadOptions

__all__ = ["PointOptions", "ReadOptions", "Source", "as_system", "labelled", "load", "load_each"]
