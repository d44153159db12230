"""The search under bounded steps: the beam finds orders of sides, and an LP sizes them.

A climb begins with one cycle through the sides of a seed. Each round then backs up a little
along the run, lets the beam go on from there, and tries each near loop of its path as a new
cycle. Only runs that pass the exact replay are kept.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from exactbound.errors import InputError
from exactbound.witness.beam import Paths, Shape, beam, bounded_moves
from exactbound.witness.run import Block, Run, Witness
from exactbound.witness.scene import Floats, Scene, View, Word
from exactbound.witness.seeds import Seed
from exactbound.witness.sizes import Plan, Sized, exact_run, pruned, solve

MAX_REPEAT = 10**26  # past this, rounding in the singular values would spoil the LP
NEIGHBOURS = 10
LOOPS = 2
WIDTH = 150
DEPTH = 40


class Climb:
    """`best` is the farthest run so far, and `base` the farthest that ends in a cycle."""

    def __init__(self, scene: Scene, seed: Seed, horizon: int | None) -> None:
        self.scene, self.seed, self.horizon = scene, seed, horizon
        self.single_steps = horizon is not None
        self.best = self.base = start = scene.replay(())
        self.idle = 0
        view = scene.view(start.x, scene.nearest(start.x, NEIGHBOURS, seed.sides))
        self._try_seed(start, view, (), np.zeros(0))
        if not self.base.steps:
            paths = self._beam(view, 4 * len(seed.sides), view.x + 100 * seed.shift)
            self._try(start, view, Plan(paths.longest), view.x + seed.shift)
            self._try_seed(start, view, paths.longest, paths.lengths)

    def advance(self) -> None:
        """One round."""
        random, record = self.scene.random, self.best.norm_squared
        depth = int(random.integers(DEPTH // 2, DEPTH)) + 2 * len(self.seed.sides)
        run = self.best.run if random.random() < 0.5 else self.base.run
        anchor = self._backed_up(run, int(random.integers(depth)))
        view = self.scene.view(anchor.x, self.scene.nearest(anchor.x, NEIGHBOURS, self.seed.sides))
        paths = self._beam(view, min(depth, self._steps_left(anchor)), view.x)
        self._try(anchor, view, Plan(paths.farthest), self._aim(view, paths.farthest))
        for first, last in _loops(view, paths):
            plan = Plan(paths.longest[:first], paths.longest[first:last], int(view.x @ view.x / 50))
            self._try(anchor, view, plan, self._aim(view, paths.longest))
        self.idle = 0 if self.best.norm_squared > record * 1001 / 1000 else self.idle + 1

    def _aim(self, view, word):
        return self.last_end

    def _beam(self, view: View, depth: int, pull: Floats) -> Paths:
        cell = view.full.max() * 2 ** self.scene.random.uniform(-5, -1)
        paths = beam(
            self.scene, view, bounded_moves(self.single_steps), Shape(WIDTH, depth, cell), pull
        )
        self.last_end = view.x + paths.lengths @ view.normals[list(paths.longest)]
        return paths

    def _steps_left(self, anchor: Witness) -> int:
        return 10**9 * MAX_REPEAT if self.horizon is None else self.horizon - anchor.steps

    def _backed_up(self, run: Run, count: int) -> Witness:
        """The run without about `count` of its last moves."""
        blocks = list(run)
        while blocks and count > 0:
            block = blocks.pop()
            length = len(block.moves)
            if block.repeat == 1 and count < length:
                blocks.append(Block(1, block.moves[:-count]))
            elif block.repeat > 1 and count <= (block.repeat - 1) * length:
                blocks.append(replace(block, repeat=block.repeat + -count // length))
            count -= block.repeat * length
        return self.scene.replay(tuple(blocks), None)

    def _try_seed(self, anchor: Witness, view: View, entry: Word, lengths: Floats) -> None:
        """Cycle through the seed's sides, each time taking the most violated that is left."""
        count, weights = len(self.seed.sides), self.seed.weights
        repeat = (weights / view.full[:count]).max() / 2
        slack = view.slack + view.normals @ (lengths @ view.normals[list(entry)])
        cycle: list[int] = []
        for _ in range(count):
            side = min((s for s in range(count) if s not in cycle), key=slack.__getitem__)
            slack = slack + view.normals @ view.normals[side] * (weights[side] / repeat)
            cycle.append(side)
        self._try(anchor, view, Plan(entry, tuple(cycle), int(repeat)), view.x + self.seed.shift)

    def _try(self, anchor: Witness, view: View, plan: Plan, toward: Floats) -> None:
        room = self._steps_left(anchor) - len(plan.entry)
        most = min(MAX_REPEAT, room // len(plan.cycle)) if plan.cycle else 1
        if room < 0 or most < 1 or self.scene.meter.exhausted():
            return
        rival = self.base if plan.cycle else self.best
        needed = float((rival.norm_squared - anchor.norm_squared) / self.scene.unit**2)
        sized = self._best_repeat(view, plan, toward, most, needed)
        while sized and (shorter := pruned(sized)) != sized.plan:
            sized = solve(self.scene, view, shorter, view.x + sized.shift, self.single_steps)
        if sized is None or sized.gain <= needed:
            return
        with suppress(InputError):
            found = self.scene.replay(exact_run(self.scene, view, sized), anchor)
            if self.horizon is None or found.steps <= self.horizon:
                self.best = max(self.best, found, key=lambda each: each.norm_squared)
                self.base = found if plan.cycle else self.base

    def _best_repeat(
        self, view: View, plan: Plan, toward: Floats, most: int, needed: float
    ) -> Sized | None:
        """Search for the number of repetitions, by ever smaller factors."""
        tried: dict[int, Sized | None] = {}

        def gain(repeat: int) -> float:
            if repeat not in tried:
                trial = plan._replace(repeat=repeat)
                tried[repeat] = solve(self.scene, view, trial, toward, self.single_steps)
            sized = tried[repeat]
            return sized.gain if sized else -np.inf

        repeat, factor = min(most, max(2, plan.repeat)), 4.0
        while gain(repeat) == -np.inf and repeat > 2 and len(tried) < 4:
            repeat = max(2, repeat // 2 ** len(tried))
        while factor > 1.005 and gain(repeat) * factor**2 > max(needed, 0):
            for scale in (factor, 1 / factor):
                while gain(other := min(most, max(1, round(repeat * scale)))) > gain(repeat):
                    repeat = other
            factor **= 0.5
        return tried[repeat]


def _loops(view: View, paths: Paths) -> Iterator[tuple[int, int]]:
    """Stretches of the path that gain distance and leave the slacks nearly as they found them."""
    word = np.array(paths.longest, np.intp)
    points = view.x + np.cumsum(paths.lengths[:, None] * view.normals[word], axis=0)
    slacks, heights = points @ view.normals[word].T, (points**2).sum(axis=1)
    first, last = np.nonzero(np.triu(word[:, None] == word, 2))
    gaps = np.abs(slacks[last] - slacks[first]).max(axis=1, initial=0)
    scores = (heights[last] - heights[first]) / (gaps + 0.02) / np.sqrt(last - first)
    seen: set[Word] = set()
    for pair in np.argsort(-scores, kind="stable"):
        begin, end = int(first[pair]) + 1, int(last[pair]) + 1
        letters = tuple(sorted(paths.longest[begin:end]))
        if scores[pair] > 0 and len(seen) < LOOPS and letters not in seen:
            seen.add(letters)
            yield begin, end
