"""The search for small volumes: reduction to lines, the compiled filter, and shards."""

from exactbound.volumes.bits import bit_length
from exactbound.volumes.kappa import Kappa, find_kappas, thin_bases

__all__ = ["Kappa", "bit_length", "find_kappas", "thin_bases"]
