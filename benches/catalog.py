#!/usr/bin/env python3
"""Prints the table in docs/performance.md of catalog problems against solutions in C.

Usage: benches/catalog.py [PROBLEM...], after `cargo build --release`. Needs a C compiler.
"""
import filecmp
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from compare import GRUNDY, HERE, ROUNDS, seconds

MIB = 64
SOURCE = HERE / "peers/catalog.c"
PROBLEMS = re.findall(r'\{"([a-z0-9-]+)", \w+, \w+,', SOURCE.read_text())
PEERS = {"fast IO": [], "scanf": ["-DSCANF"]}


def row(problem: str, scratch: Path) -> str:
    null = Path("/dev/null")
    source, expected, answers = scratch / "in", scratch / "expected", scratch / "answers"
    seconds([str(scratch / "fast IO"), problem, str(MIB), "1"], null, source)
    commands = [[GRUNDY, "solve", problem], *([str(scratch / peer), problem] for peer in PEERS)]
    seconds(commands[0], source, answers)
    seconds(commands[1], source, expected)
    if not filecmp.cmp(answers, expected, shallow=False):
        sys.exit(f"the answers differ on {problem}")
    rounds = [[seconds(command, source, null) for command in commands] for _ in range(ROUNDS)]
    own, *others = map(min, zip(*rounds))
    ratios = " | ".join(f"{other / own:.2f}×" for other in others)
    return f"| `{problem}` | {source.stat().st_size / own / 1e6:,.0f} | {ratios} |"


def main(names: list[str]) -> None:
    if not set(names) <= set(PROBLEMS):
        sys.exit(f"{__doc__}\nProblems: {' '.join(PROBLEMS)}")
    print(f"| Problem | MB/s | {' | '.join(PEERS)} |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for peer, flags in PEERS.items():
            build = ["cc", "-O3", "-march=native", *flags, str(SOURCE), "-o", f"{folder}/{peer}"]
            subprocess.run(build, check=True)
        for name in names or PROBLEMS:
            print(row(name, Path(folder)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
