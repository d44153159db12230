"""One rule a file. Each states its theorem, reads its fields, and checks its hypotheses."""

from ..claim import Claim
from .bitlength import Bitlength
from .centred import Centred
from .epochs import Epochs
from .feasible import Feasible
from .fejer import Fejer
from .horizon import Horizon
from .infeasible import Infeasible
from .kappa import Kappa
from .ladder import Ladder
from .lattice import Lattice
from .margin import Margin
from .most_violated import MostViolated
from .orbit import Orbit
from .paper import Paper
from .polytope import Polytope
from .random_order import RandomOrder
from .stationary import Stationary
from .widths import Widths
from .witness import Witness

QUICKEST_FIRST: list[type[Claim]] = [
    Feasible,
    Infeasible,
    Margin,
    Witness,
    Stationary,
    Bitlength,
    Horizon,
    Fejer,
    Lattice,
    Epochs,
    MostViolated,
    RandomOrder,
    Paper,
    Ladder,
    Centred,
    Polytope,
    Orbit,
    Widths,
    Kappa,
]
RULES = {rule.method: rule for rule in QUICKEST_FIRST}
