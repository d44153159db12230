"""Files and data frames to systems: one module a format, listed in `formats`."""

from exactbound.readers.formats import load
from exactbound.readers.frames import labelled
from exactbound.readers.options import ReadOptions

__all__ = ["ReadOptions", "labelled", "load"]
