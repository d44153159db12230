"""One line of search under bounded steps: the beam finds orders of sides, and an LP sizes them.

A climb begins with one cycle through the sides of a seed. Each round then backs up a little
along the run, lets the beam go on from there, and tries the near loops of its path as new
cycles. Only runs that pass the exact replay are kept.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.matrix.doubles import Doubles
from exactbound.witness.beam import BeamPath, BeamSize, beam, bounded_moves
from exactbound.witness.run import Block, Run, Witness
from exactbound.witness.seeds import Seed
from exactbound.witness.sizes import Pattern, best_sizes, exact_run
from exactbound.witness.space import SearchSpace, View, Word

MAX_REPEAT = 10**26  # past this, rounding in the singular values would spoil the LP
NEAR_SIDES = 8
DISTANT_SIDES = 4
LOOPS = 3
CELLS = (-6, -2)  # the range of log₂ of the size of a cell, which is drawn anew each round
WIDTH = 100  # with up to 15 sides in view; it grows as the climb stalls
DEPTH = 40
PROGRESS = mpq("1.002")  # a round that raises |x|² by less than this factor is idle


class Climb:
    """`best` is the farthest run so far, and `base` the farthest that ends in a cycle.

    Distance is measured from a point far `behind` the origin. That holds the climb to its seed's
    direction, which it would otherwise leave for whichever gains fastest at first.
    """

    def __init__(self, space: SearchSpace, seed: Seed) -> None:
        self.space, self.seed = space, seed
        self.best = self.base = start = space.replay(())
        self.behind = 3 * seed.z * (1 + 10 / (np.linalg.norm(seed.z) or 1))
        self.idle = 0
        view = self._view(start)
        self._try_seed(start, view, BeamPath((), np.zeros(0)))
        if not self.base.steps:  # the seed's sides are not yet violated, so go where they are
            _, approach = self._beam(start, view, 4 * len(seed.sides))
            self._try_seed(start, view, approach)

    def release(self) -> None:
        """From now on seek the norm itself."""
        self.behind, self.idle = 0 * self.behind, 0

    def advance(self) -> None:
        """One round."""
        random, record = self.space.random, self.best.norm_squared
        depth = int(random.integers(DEPTH // 2, DEPTH)) + 2 * len(self.seed.sides)
        run = self.best.run if random.random() < 0.5 else self.base.run
        anchor = self.space.replay(_backed_up(run, int(random.integers(depth))))
        view = self._view(anchor)
        farthest, longest = self._beam(anchor, view, depth)
        self._try(anchor, view, Pattern(farthest.word), farthest.points(view)[-1])
        # A step adds about one squared unit to |x|², so a useful cycle is about this long.
        repeat = int(((view.x - self.behind) ** 2).sum() / 50)
        for first, last in _loops(view, longest):
            pattern = Pattern(longest.word[:first], longest.word[first:last], repeat)
            self._try(anchor, view, pattern, longest.points(view)[-1])
        self.idle = 0 if self.best.norm_squared > record * PROGRESS else self.idle + 1

    def _view(self, anchor: Witness) -> View:
        """The nearest sides, and a few of the next: a short step on a far side can steer."""
        ranked = self.space.nearest(anchor.x, NEAR_SIDES + 3 * DISTANT_SIDES, self.seed.sides)
        near = len(self.seed.sides) + NEAR_SIDES
        distant = self.space.random.permutation(ranked[near:])[:DISTANT_SIDES].tolist()
        view = self.space.view(anchor.x, (*ranked[:near], *distant))
        return view._replace(x=view.x + self.behind)

    def _height(self, witness: Witness) -> float:
        return float(((self.space.in_units(witness.x) + self.behind) ** 2).sum())

    def _beam(self, anchor: Witness, view: View, depth: int) -> tuple[BeamPath, BeamPath]:
        space = self.space
        width = WIDTH * max(1, self.idle - 2) * 15**3 // max(15, len(view.sides)) ** 3 + 2
        cell = 2 ** space.random.uniform(*CELLS)
        size = BeamSize(width, min(depth, space.horizon - anchor.steps), cell)
        return beam(space, view, bounded_moves(space.single_steps), size)

    def _try_seed(self, start: Witness, view: View, entry: BeamPath) -> None:
        """Cycle through the seed's sides, each time taking the most violated that is left."""
        count, weights = len(self.seed.sides), self.seed.weights
        repeat = min(MAX_REPEAT, (weights / (view.full[:count] + 1e-60)).max() / 2)
        slack = view.slack + view.normals @ (entry.points(view)[-1] - view.x)
        cycle: list[int] = []
        for _ in range(count):
            side = min((s for s in range(count) if s not in cycle), key=slack.__getitem__)
            slack = slack + view.normals @ view.normals[side] * (weights[side] / max(1, repeat))
            cycle.append(side)
        self._try(start, view, Pattern(entry.word, tuple(cycle), int(repeat)), self.behind)

    def _try(self, anchor: Witness, view: View, pattern: Pattern, toward: Doubles) -> None:
        """Size the pattern, and keep the run if it is legal and sets a record."""
        space = self.space
        room = space.horizon - anchor.steps - len(pattern.entry)
        most = min(MAX_REPEAT, room // len(pattern.cycle)) if pattern.cycle else 1
        needed = self._height(self.base if pattern.cycle else self.best) - self._height(anchor)
        if most < 1 or not (sized := best_sizes(space, view, pattern, toward, most, needed)):
            return
        with suppress(InputError):
            found = space.replay(exact_run(space, view, sized), anchor)
            if found.steps <= space.horizon:
                self.best = max(self.best, found, key=self._height)
                self.base = found if pattern.cycle else self.base


def _backed_up(run: Run, count: int) -> Run:
    """The run without about `count` of its last moves."""
    blocks = list(run)
    while blocks and count > 0:
        last = blocks.pop()
        length = len(last.moves)
        if last.repeat == 1 and count < length:
            blocks.append(Block(1, last.moves[:-count]))
        elif count <= (last.repeat - 1) * length:
            blocks.append(Block(last.repeat + -count // length, last.moves))
        count -= last.repeat * length
    return tuple(blocks)


def _loops(view: View, path: BeamPath) -> Iterator[tuple[int, int]]:
    """Parts of the path that gain distance and leave the slacks nearly as they found them."""
    word, points = np.array(path.word, np.intp), path.points(view)[1:]
    slacks, heights = points @ view.normals[np.unique(word)].T, (points**2).sum(axis=1)
    first, last = np.nonzero(np.triu(word[:, None] == word, 2))
    gaps = np.abs(slacks[last] - slacks[first]).max(axis=1, initial=0)
    scores = (heights[last] - heights[first]) / (gaps + 0.02) / np.sqrt(last - first)
    seen: set[Word] = set()
    for pair in np.argsort(-scores, kind="stable"):
        if scores[pair] <= 0 or len(seen) == LOOPS:
            return
        begin, end = int(first[pair]) + 1, int(last[pair]) + 1
        if (letters := tuple(sorted(path.word[begin:end]))) not in seen:
            seen.add(letters)
            yield begin, end
