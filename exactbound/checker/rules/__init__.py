"""One rule a file. Each states its theorem, reads its fields, and checks its hypotheses."""

from ..claim import Claim
from .bitlength import Bitlength
from .centred import Centred
from .feasible import Feasible
from .fejer import Fejer
from .horizon import Horizon
from .infeasible import Infeasible
from .kappa import Kappa
from .ladder import Ladder
from .lattice import Lattice
from .margin import Margin
from .orbit import Orbit
from .paper import Paper
from .polytope import Polytope
from .witness import Witness

QUICKEST_FIRST: list[type[Claim]] = [
    Feasible,
    Infeasible,
    Margin,
    Witness,
    Bitlength,
    Horizon,
    Fejer,
    Lattice,
    Paper,
    Ladder,
    Centred,
    Polytope,
    Orbit,
    Kappa,
]
RULES = {rule.method: rule for rule in QUICKEST_FIRST}
