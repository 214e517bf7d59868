"""k-means on 2 GB of shards: under a cap on memory, and on ranks."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import workloads
from harness import Harness, in_turn, require, row

COLUMNS = 64
CLUSTERS = 64
ROWS = 2 * 10**9 // (4 * COLUMNS)
CAP = 400 * 10**6
# The ranks talk through shared memory and the loopback interface alone.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


class ScaleOut(Harness):
    def shards(self, manifold: str) -> list[Path]:
        """Eight of them. On the hyperboloid, the time is one of the columns."""
        is_flat = manifold == "euclidean"
        flat = workloads.blobs(ROWS // 8, COLUMNS if is_flat else COLUMNS - 1, CLUSTERS)
        random = np.random.default_rng(1)
        paths = []
        for i in range(8):
            rows = flat + 0.1 * random.standard_normal(flat.shape)
            points = rows if is_flat else workloads.curved(rows)
            paths.append(self.save(points.astype(np.float32), f"shard-{i}.npy"))
        return paths

    def kmeans(self, launcher: list[object], *words: object) -> dict[str, Any]:
        command = [*launcher, "kmeans", "-k", CLUSTERS, "--json", *words]
        run = subprocess.run(
            list(map(str, command)), capture_output=True, env=os.environ | OPEN_MPI, check=False
        )
        require(run.returncode in (0, 1), run.stderr.decode())
        answer: dict[str, Any] = json.loads(run.stdout)
        return answer

    def compare_runs(self, work: str, words: list[object], **sides: list[object]) -> None:
        """Times the whole default run, and the mean of its iterations, on each of two sides."""
        trace = self.folder / "trace.csv"
        answers = []
        iterations: dict[str, list[float]] = {name: [] for name in sides}

        def seconds(name: str) -> float:
            answers.append(self.kmeans(sides[name], *words, "--trace", trace))
            times = np.loadtxt(trace, delimiter=",", skiprows=1)[:, -1]
            iterations[name].append((times[-1] - times[0]) / (len(times) - 1))
            return float(sum(answers[-1]["seconds"].values()))

        first, second = sides
        times = in_turn(7, lambda: seconds(first), lambda: seconds(second))
        require(all(one["centers"] == answers[0]["centers"] for one in answers), "the centers")
        row(f"The default run, {work}, {first}", times[0], second, times[1])
        ours, theirs = (float(np.median(iterations[name])) for name in sides)
        row(f"One of its {answers[0]['iterations']} iterations, {first}", ours, second, theirs)

    def capped(self) -> None:
        program = self.programs / "geodescent"
        for manifold in ("hyperboloid", "euclidean"):
            words: list[object] = [*self.shards(manifold), "--manifold", manifold]
            capped = ["prlimit", f"--data={CAP}", program]
            self.compare_runs(f"2 GB, {manifold}", words, uncapped=[program], capped=capped)

    def ranks(self) -> None:
        def on(count: int) -> list[object]:
            return ["mpiexec", "-n", count, self.programs / "geodescent-mpi"]

        def solving(launcher: list[object], *words: object) -> float:
            return float(self.kmeans(launcher, *words)["seconds"]["solve"])

        points = workloads.curved(workloads.blobs(10**6, 16, CLUSTERS))
        first = self.save(points[:CLUSTERS], "first.npy")
        small = [self.save(points), "--init", first, "--max-iterations=20", "--threads=1"]
        plain: list[object] = [self.programs / "geodescent"]

        def two_at_once() -> float:
            with ThreadPoolExecutor() as pool:
                return max(pool.map(lambda _: solving(plain, *small), range(2)))

        two, one, together, alone = in_turn(
            15,
            lambda: solving(on(2), *small),
            lambda: solving(on(1), *small),
            two_at_once,
            lambda: solving(plain, *small),
        )
        row("20 iterations, 1,000,000 x 16, two ranks", two, "one rank", one)
        row("Two such runs at once, which share nothing", together, "in turn", 2 * alone)

        words: list[object] = [*self.shards("hyperboloid"), "--threads=1"]
        self.compare_runs("2 GB", words, two_ranks=on(2), one_rank=on(1))
        for shards in (words[:1], words[:8]):
            runs = [self.kmeans(on(2), *shards, f"--max-iterations={n}") for n in (2, 4, 10_000)]
            sent = {
                key: (runs[1]["messages"][key] - runs[0]["messages"][key]) / 2
                for key in ("count", "bytes")
            }
            print(f"In {runs[2]['iterations']} iterations, rank 0 sends {runs[2]['messages']}")
            print(f"An iteration on {runs[0]['points']:,} rows: rank 0 sends {sent}")
