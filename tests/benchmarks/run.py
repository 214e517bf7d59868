"""Usage: run.py BIN [PART...]. Times geodescent and its peers in turn, and checks their answers.

A part that is a folder stands for the pose graphs in it, or else for data for the estimators. A
file stands for a bundle adjustment.
"""

import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import defaults
import geodescent
import numpy as np
import pandas as pd
import peers
import shapes
import workloads
from callbacks import callback_overhead
from clustering import Clustering
from harness import EXAMPLE_DATA, Harness, in_turn, require, row, timed
from neighbors import Neighbors
from scale_out import ScaleOut
from sparse import Sparse


class Others(Harness):
    def barycenter(self, count: int, dimension: int, repeats: int) -> None:
        points = workloads.cloud(count, dimension)
        rolled = np.roll(points, 1, axis=1)
        words: list[object] = ["barycenter", self.save(points)]
        answer = self.ours(*words, repeats=repeats)
        seconds, theirs = timed(lambda: peers.geomstats_barycenter(rolled), 1 + repeats // 20)
        for mean in (theirs, peers.numpy_barycenter(points)):
            require(np.allclose(mean, answer["point"], rtol=0, atol=1e-7), "a peer's barycenter")
        work = f"Barycenter, {count:,} in H^{dimension}"
        self.compare(work, words, "NumPy", lambda: peers.numpy_barycenter(points), repeats=repeats)
        row(work, answer["seconds"]["solve"], "Geomstats", seconds)

    def python(self) -> None:
        points = workloads.cloud(10**6, 10)
        path = self.save(points)
        mean = geodescent.barycenter(points).point.tolist()
        require(mean == self.ours("barycenter", path)["point"], "Python's barycenter")
        ours, from_python = in_turn(
            7,
            lambda: self.seconds("barycenter", path, repeats=5),
            lambda: timed(lambda: geodescent.barycenter(points), 5)[0],
        )
        row("Barycenter, 1,000,000 in H^10", ours, "the same from Python", from_python)

    def reading(self) -> None:
        path = self.folder / "points.csv"
        np.savetxt(path, workloads.cloud(940_000, 10), fmt="%.17g", delimiter=",")
        answer = self.ours("barycenter", path)
        seconds, table = timed(lambda: pd.read_csv(path, header=None))
        mean = peers.numpy_barycenter(table.to_numpy())
        require(np.allclose(mean, answer["point"], rtol=0, atol=1e-7), "pandas's numbers")
        work = f"Reading a {path.stat().st_size / 1e6:.0f} MB CSV"
        row(work, answer["seconds"]["read"], "pandas", seconds)

    def embedding(self) -> None:
        edges = EXAMPLE_DATA / "mammals.tsv"
        pairs = workloads.closure(edges)
        words = ["embed", edges, "--dimension=10", "--negatives=10", "-o", self.folder / "out.npy"]
        words.append("--loss=sampled")  # As in gensim. The default has twice the negatives.
        answer = self.ours(*words, repeats=3)
        seconds, _ = timed(lambda: peers.gensim_embedding(pairs, 10, 10), 3)
        work = f"Embedding epoch, {len(pairs):,} pairs in H^10, 10 negatives"
        row(work, answer["seconds"]["solve"] / answer["iterations"], "gensim", seconds)


def estimators(*folder: str) -> None:
    command = [sys.executable, "-B", str(Path(__file__).with_name("estimators.py")), *folder]
    subprocess.run(command, env=os.environ | {"GEOMSTATS_BACKEND": "autograd"}, check=True)


def main(programs: str, *chosen: str) -> None:
    logging.disable(logging.WARNING)  # Geomstats reports each budget that it exhausts.
    with tempfile.TemporaryDirectory() as folder:
        kmeans = Clustering(Path(programs), Path(folder))
        others = Others(Path(programs), Path(folder))
        neighbors = Neighbors(Path(programs), Path(folder))
        scale_out = ScaleOut(Path(programs), Path(folder))
        blobs = workloads.blobs
        parts: dict[str, Callable[[], None]] = {
            "default": kmeans.default,
            "real-data": defaults.real_clusters,
            "kmeans": lambda: kmeans.iteration(blobs(10**6, 16, 64), 64),
            "wide-kmeans": lambda: kmeans.iteration(blobs(10**5, 64, 256), 256),
            "narrow-kmeans": lambda: kmeans.iteration(blobs(400_000, 11, 40), 40),
            "float32": lambda: kmeans.iteration(blobs(50_000, 384, 80).astype(np.float32), 80),
            "euclidean": lambda: kmeans.iteration(blobs(200_000, 20, 50), 50, "euclidean"),
            "sphere": lambda: kmeans.iteration(workloads.unit(blobs(10**5, 96, 40)), 40, "sphere"),
            "faiss": kmeans.against_faiss,
            "small-kmeans": kmeans.against_geomstats,
            "seeding": kmeans.seeding,
            "neighbors": neighbors.narrow,
            "wide-neighbors": neighbors.wide,
            "barycenter": lambda: others.barycenter(10**6, 10, 7),
            "small-barycenter": lambda: others.barycenter(1000, 2, 201),
            "covariances": defaults.covariances,
            "statistics": estimators,
            "python": others.python,
            "callbacks": callback_overhead,
            "own-costs": shapes.own_costs,
            "stacks": shapes.on_stacks,
            "dense-eigenvectors": shapes.dense_eigenvectors,
            "frames": lambda: others.native("frames"),
            "reading": others.reading,
            "embedding": others.embedding,
            "solvers": lambda: others.native("solvers"),
            "tiny": lambda: others.native("tiny"),
            "bundles": lambda: others.native("bundles"),
            "rotations": lambda: others.native("rotations"),
            "kernels": lambda: others.native("kernels"),
            "eigenvectors": Sparse(Path(programs), Path(folder)).all_eigenvectors,
            "reverse": lambda: others.native("reverse"),
            "quality": kmeans.quality,
            "scaling": kmeans.scaling,
            "capped": scale_out.capped,
            "ranks": scale_out.ranks,
            "manifolds": lambda: others.native("manifolds"),
        }
        for name in set(chosen) - parts.keys():
            if Path(name).is_dir() and not any(Path(name).glob("*.g2o")):
                parts[name] = partial(estimators, name)
            elif Path(name).exists():
                kind = "poses" if Path(name).is_dir() else "bundles"
                parts[name] = partial(others.native, kind, name)
        if not parts.keys() >= set(chosen):
            sys.exit(f"the parts are {', '.join(parts)}, a folder of data, or a BAL file")
        print("| Work | Ours | Peer | Its time | Ratio |\n|---|---|---|---|---|", flush=True)
        for name in chosen or parts:
            parts[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
