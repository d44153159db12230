"""The search for small volumes: reduction to lines, the compiled filter, and shards."""

from exactbound.volumes.bits import bit_length
from exactbound.volumes.least import Kappa, least_volumes, thin_bases

__all__ = ["Kappa", "bit_length", "least_volumes", "thin_bases"]
