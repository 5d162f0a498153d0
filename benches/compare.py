#!/usr/bin/env python3
"""Prints the table in docs/performance.md: grundy against cat and two C baselines.

Usage: benches/compare.py [WORKLOAD...], after `cargo build --release`. Needs a C compiler.
"""
import filecmp
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
GRUNDY = str(HERE.parent / "target/release/grundy")
MIB = 512
ROUNDS = 5


class Workload(NamedTuple):
    problem: str
    max_piles: int
    max_heap: int
    line_end: str = "lf"


WORKLOADS = {
    "nim": Workload("nim", 20, 10**7),
    "stones": Workload("stones", 23, 1000),
    "nim-crlf": Workload("nim", 20, 10**7, "crlf"),
    "nim-tiny": Workload("nim", 3, 9),
    "nim-long": Workload("nim", 200_000, 10**9),
    "nim-u64": Workload("nim", 100, 2 * 10**18),
}
COLUMNS = ["cat", "scanf", "fast IO", "portable, 1 thread", "1 thread", "default"]


def seconds(command: list[str], source: Path, target: Path) -> float:
    with source.open("rb") as stdin, target.open("wb") as stdout:
        started = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=stdout, check=True)
        return time.perf_counter() - started


def measure(name: str, seed: int, scratch: Path) -> dict[str, float]:
    """Returns each contender's best time over interleaved rounds."""
    workload, null = WORKLOADS[name], Path("/dev/null")
    source, expected, answers = scratch / "in", scratch / "expected", scratch / "answers"
    recipe = [workload.problem, MIB, *workload[1:], seed]
    seconds([str(scratch / "workload"), *map(str, recipe)], null, source)

    solve = [GRUNDY, "solve", workload.problem]
    commands = {
        "fast IO": [str(scratch / "buffered"), workload.problem],
        "portable, 1 thread": ["env", "GRUNDY_KERNEL=portable", *solve, "-j", "1"],
        "1 thread": [*solve, "-j", "1"],
        "default": solve,
    }
    # It is slow enough that the two core problems make the point.
    if name == workload.problem:
        commands["scanf"] = [str(scratch / "stdio"), workload.problem]
    seconds(commands["fast IO"], source, expected)
    for contender, command in commands.items():
        seconds(command, source, answers)
        if not filecmp.cmp(answers, expected, shallow=False):
            sys.exit(f"{contender} gives other answers on {name}")
    subprocess.run(["sync"], check=True)

    commands["cat"] = ["cat"]
    rounds = [
        {contender: seconds(command, source, null) for contender, command in commands.items()}
        for _ in range(ROUNDS)
    ]
    return {contender: min(times[contender] for times in rounds) for contender in commands}


def main(names: list[str]) -> None:
    if not set(names) <= set(WORKLOADS):
        sys.exit(f"{__doc__}\nWorkloads: {' '.join(WORKLOADS)}")
    print(f"| Workload | {' | '.join(COLUMNS)} |\n|---{'|--:' * len(COLUMNS)}|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for peer in ("workload", "buffered", "stdio"):
            build = ["cc", "-O3", "-march=native", f"{HERE}/peers/{peer}.c", "-o", f"{scratch}/{peer}"]
            subprocess.run(build, check=True)
        for name in names or WORKLOADS:
            best = measure(name, list(WORKLOADS).index(name) + 1, scratch)
            cells = [
                f"{best[column] * 1000:.0f} ms ({best['fast IO'] / best[column]:.2f}×)"
                if column in best
                else ""
                for column in COLUMNS
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
