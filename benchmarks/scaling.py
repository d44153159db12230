"""How the search spreads over workers: measured on Dask, and projected from measured shards.

    python -m benchmarks.scaling

The projection replays the driver's rules (its lag, its queue, and one scheduler that spends a
measured time on each shard) on the measured costs of a sample of shards of a far larger search.
"""

import heapq
from math import inf
from random import Random

import numpy as np
from distributed import Client, LocalCluster

from benchmarks.timing import print_header, print_row, timed
from exactbound import System, kappa
from exactbound.support.budget import Budget
from exactbound.volumes import find_kappas
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.driver import LAG, QUEUED_PER_WORKER, Driver
from exactbound.volumes.filter.shard import ShardTask, run_shard
from exactbound.volumes.goals import SmallestBasis, unit_weights
from exactbound.volumes.lines import Lines

DRAW = np.random.default_rng(0)


def on_dask(system, workers):
    """The seconds for the search, and for handing out one empty task."""
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        kappa(System(DRAW.normal(size=(200, 5))), scheduler=address)
        executor = client.get_executor(pure=False)
        _, empty = timed(lambda: list(executor.map(len, [bytes(100_000)] * 300)))
        return timed(lambda: kappa(system, scheduler=address))[1], empty / 300


def shard_costs(system, count):
    lines = Lines.of(system)
    driver = Driver([SmallestBasis(lines, unit_weights(lines))], Budget(), Cluster())
    driver.probe(10**9, "probing")
    shards = driver.shards
    chosen = Random(0).sample(range(len(shards)), count)
    tasks = [ShardTask(shards.start(i), shards.start(i + 1), driver.records, inf) for i in chosen]
    return len(shards), [timed(lambda task=task: run_shard(driver.plan, task))[1] for task in tasks]


def makespan(costs, workers, overhead):
    free, merged, clock = [0.0] * workers, [0.0], 0.0
    for shard, cost in enumerate(costs):
        needed = max(shard // LAG, shard + 1 - QUEUED_PER_WORKER * workers)
        clock = max(clock, merged[needed]) + overhead
        end = max(heapq.heappop(free), clock) + cost
        heapq.heappush(free, end)
        merged.append(max(merged[-1], end))
    return merged[-1]


def main():
    system = System(DRAW.normal(size=(560, 5)))
    threads = [
        timed(lambda n=n: find_kappas(system, Budget(), Cluster(workers=n)))[1] for n in (1, 2)
    ]
    (one, _), (two, overhead) = on_dask(system, 1), on_dask(system, 2)
    print_header("560×5 float64", "One", "Two", "Speed-up")
    for name, (first, second) in {"threads": threads, "Dask worker processes": (one, two)}.items():
        print_row(name, f"{first:.1f} s", f"{second:.1f} s", f"{first / second:.2f}")
    count, sample = shard_costs(System(DRAW.normal(size=(1000, 6))), 12)
    print(f"\n1000×6 float64 has {count:,} shards, of {min(sample):.2f} to {max(sample):.2f} s.")
    print(f"Dask spent {overhead * 1e3:.1f} ms on a task.\n")
    costs = Random(0).choices(sample, k=count)
    print_header("Cores", "Projected time", "Efficiency")
    for workers in (2, 10, 100, 1000):
        seconds = makespan(costs, workers, overhead)
        print_row(f"{workers:,}", f"{seconds:,.0f} s", f"{sum(costs) / workers / seconds:.0%}")


if __name__ == "__main__":
    main()
