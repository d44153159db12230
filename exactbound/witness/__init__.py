"""Legal runs that get far: proposed in floating point, then replayed exactly."""

from exactbound.witness.run import Block, Move, Witness, read_run, replay
from exactbound.witness.search import find_witness

__all__ = ["Block", "Move", "Witness", "find_witness", "read_run", "replay"]
