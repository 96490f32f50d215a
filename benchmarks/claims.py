"""How long a claim takes with 100,000 stored runs, against 100, while 50 runners are in touch.

    python -m benchmarks.claims [--database sqlite|postgresql]

Two gunicorns serve the two stores. In each round the 50 runners claim the 50 queued runs and hand
them back: one after another, and then all at once. The stores take turns.
"""

import argparse
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from sqlalchemy import Integer, Text, cast, insert, literal, select

from benchmarks import targets
from bot.store.tables import runs
from tests.support.bot import TITLE, claim_of, report
from tests.support.database import KINDS, new_database
from tests.support.fake_github import FakeGitHub
from tests.support.service import RUNNER_TOKEN, Service

SIZES = (100, 100_000)
RUNNERS, ROUNDS, TARGET = 50, 5, 2.0


def fill(service, size):
    """One real run, copied until there are `size`, of which one for each runner is queued."""
    issue = service.hub.open_issue(service.hub.add_repository("example/widget"), TITLE, report())
    service.hub.comment(issue, "/reproduce")
    service.wait_for(service.runs)
    service.stop("worker")
    with service.database.write() as connection:
        real = connection.scalar(select(runs.c.id))
        ended = {"state": literal("done"), "turn": literal(0), "result": literal("{}")}
        ended["finished_at"] = runs.c.created_at
        for changes, first, end in ((ended, RUNNERS, size), ({}, 1, RUNNERS)):
            numbers = select(cast(first, Integer).label("n")).cte(recursive=True)
            numbers = numbers.union_all(select(numbers.c.n + 1).where(numbers.c.n + 1 < end))
            row = dict(runs.c.items()) | changes | {"id": runs.c.id + cast(numbers.c.n, Text)}
            copies = select(*row.values()).join_from(runs, numbers, runs.c.id == real)
            connection.execute(insert(runs).from_select(list(row), copies))


def post(service, path, body):
    connection = HTTPConnection("127.0.0.1", int(service.variables["PORT"]), timeout=60)
    headers = {"Authorization": f"Bearer {RUNNER_TOKEN}", "Connection": "close"}
    try:
        connection.request("POST", f"/api/v1/{path}", body, headers)
        return connection.getresponse().read()
    finally:
        connection.close()


def one_round(service, at_once):
    """The seconds that each runner's claim took."""

    def claim(number):
        body = claim_of(f"runner-{number}").model_dump_json()
        start = time.perf_counter()
        assignment = json.loads(post(service, "claim", body))
        return time.perf_counter() - start, assignment

    with ThreadPoolExecutor(at_once) as pool:
        claims = list(pool.map(claim, range(RUNNERS)))
    if len({held["run"] for _, held in claims}) != RUNNERS:
        raise RuntimeError("two runners got one run")
    for _, held in claims:
        post(service, f"runs/{held['run']}/yield", json.dumps({"lease": held["lease"]}))
    return [seconds for seconds, _ in claims]


def measure(kind):
    """The larger of the two ratios."""
    with ExitStack() as stack:
        services, ratios = [], []
        for size in SIZES:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            url = stack.enter_context(new_database(kind, folder))
            hub = stack.enter_context(FakeGitHub())
            services.append(stack.enter_context(Service(hub, folder, DATABASE_URL=url)))
            fill(services[-1], size)
        print(f"{kind:<20}{SIZES[0]:>9,} runs{SIZES[1]:>9,} runs   ratio")
        for name, at_once in (("one after another", 1), ("all at once", RUNNERS)):
            seconds = [[], []]
            for _ in range(ROUNDS):
                for service, taken in zip(services, seconds, strict=True):
                    taken += one_round(service, at_once)
            small, large = map(median, seconds)
            ratios.append(large / small)
            print(f"{name:<20}{small * 1e3:>11.1f} ms{large * 1e3:>11.1f} ms{ratios[-1]:>7.2f}×")
    return max(ratios)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--database", choices=KINDS, help="by default, each in turn")
    chosen = parser.parse_args().database
    worst = max(map(measure, [chosen] if chosen else KINDS))
    return targets.report(
        {f"Largest ratio {worst:.2f}×, target at most {TARGET:g}×": worst <= TARGET}
    )


if __name__ == "__main__":
    sys.exit(main())
