"""The processor time of a cold `symbounds audit` on large models.

python tests/benchmarks/audit_benchmark.py [NAME-PART...]
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

RANDOM = Random(1)
PARAMETERS = {"sigma": "1/2", "delta": "3/10", "t": 2, "alpha": 2}


def row(width):
    shares = [RANDOM.randint(1, 1000) for _ in range(width)]
    total = sum(shares)
    return [f"{share}/{total}" for share in shares]


def table(size, examples, hypotheses, sigma="1/2"):
    loss = [[round(RANDOM.random(), 3) for _ in range(examples)] for _ in range(hypotheses)]
    rows = [row(hypotheses) for _ in range(examples**size)]
    return {
        "n": size,
        "p_z": row(examples),
        "loss": loss,
        "algorithm": rows,
        "parameters": PARAMETERS | {"sigma": sigma},
    }


def majority(size):
    rows = [[1, 0] if 2 * ones < size else [0, 1] for ones in range(size + 1)]
    return {"n": size, "p_z": [0.7, 0.3], "loss": [[0, 1], [1, 0]], "algorithm_by_type": rows, "parameters": PARAMETERS}


MODELS = {
    "9 samples": lambda: table(2, 3, 2),
    "100,000 samples × 10 hypotheses": lambda: table(5, 10, 10),
    "524,288 samples × 2 hypotheses": lambda: table(19, 2, 2),
    "1,000 × 1,000 in both tables, σ near its least": lambda: table(1, 1000, 1000, "0.33"),
    "n = 50,000 by type class": lambda: majority(50_000),
}


def spent():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    for name, make in MODELS.items():
        if any(part in name for part in sys.argv[1:] or [""]):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model.json")
                path.write_text(json.dumps(make()))
                start = spent()
                command = [sys.executable, "-m", "symbounds", "audit", path, "--json"]
                bounds = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["bounds"]
            decided = sum(None not in (one["failure"], one["applies"]) for one in bounds.values())
            print(f"{spent() - start:5.1f} s  {name}: {decided} of {len(bounds)} bounds decided", flush=True)


if __name__ == "__main__":
    main()
