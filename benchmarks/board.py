"""How long the triage board takes with 100,000 stored runs, against 1,000.

    python -m benchmarks.board [--database sqlite|postgresql]

All runs are in one repository, two to an issue, and nine issues in ten are open: far more than a
real tracker keeps open. Two gunicorns serve the two stores, and requests alternate between them.
"""

import argparse
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from statistics import median

import requests
from sqlalchemy import insert, select

from benchmarks.targets import report
from bot.store.tables import issues, runs
from tests.support.database import KINDS, new_database
from tests.support.results import regression
from tests.support.site import Site

SIZES = (1_000, 100_000)
TARGET = 2.0
ROUNDS = 60
VIEWS = {
    "first page": "",
    "one verdict": "?verdict=inconclusive",
    "2× or more": "?slowdown=2",
    "a deep page": "?after=not-reproduced_0.97_1",
}


def fill(site: Site, size: int) -> None:
    """Copies of one real run's row, less the result, which the board never reads."""
    site.finish(regression())
    chance = random.Random(size)
    with site.database.write() as connection:
        issue = dict(connection.execute(select(issues)).mappings().one())
        run = dict(connection.execute(select(runs)).mappings().one()) | {"result": None}
        issue_rows, run_rows = [], []
        for number in range(1_000, 1_000 + size // 2):
            outcome = chance.choice(["reproduced", "inconclusive", "not-reproduced", "failed"])
            slowdown = (
                1 + chance.expovariate(0.2) if outcome == "reproduced" else chance.gauss(1, 0.02)
            )
            pair = [f"{chance.getrandbits(128):032x}" for _ in range(2)]
            issue_rows.append(
                issue
                | {"id": number, "number": number, "run_id": pair[1], "outcome": outcome}
                | {"slowdown": slowdown, "state": "open" if chance.random() < 0.9 else "closed"}
            )
            run_rows += [run | {"id": name, "issue_id": number} for name in pair]
        connection.execute(insert(issues), issue_rows)
        connection.execute(insert(runs), run_rows)
        if not site.database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")  # As autovacuum would have, long since.
    for _ in range(5):
        site.queue()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--database", choices=KINDS, default="sqlite")
    kind = parser.parse_args().database
    worst = 0.0
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        addresses = []
        for size in SIZES:
            site = Site(stack.enter_context(new_database(kind, folder)))
            stack.callback(site.database.close)
            fill(site, size)
            addresses.append(stack.enter_context(site.served()))
        session = stack.enter_context(requests.Session())
        print(f"{kind:<14}{SIZES[0]:>9,} runs{SIZES[1]:>9,} runs   ratio")
        for name, query in VIEWS.items():
            seconds: list[list[float]] = [[], []]
            for _ in range(ROUNDS):
                for address, taken in zip(addresses, seconds, strict=True):
                    start = time.perf_counter()
                    answer = session.get(f"{address}/repos/o/widget{query}", timeout=60)
                    taken.append(time.perf_counter() - start)
                    if answer.text.count('class="standing"') != 25:
                        raise RuntimeError(f"{answer.url} did not show a full page.")
            small, large = map(median, seconds)
            worst = max(worst, large / small)
            print(f"{name:<14}{small * 1e3:>11.1f} ms{large * 1e3:>11.1f} ms{large / small:>7.2f}×")
    return report({f"Largest ratio {worst:.2f}×, target at most {TARGET:g}×": worst <= TARGET})


if __name__ == "__main__":
    sys.exit(main())
