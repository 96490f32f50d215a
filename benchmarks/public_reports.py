"""Run a folder of reports from text to verdict, and set each run's time against bare runs.

    python -m benchmarks.public_reports FOLDER [--out DIR]

Beside each NAME.md lies NAME.json with `package`, `created` (a date or null), `right_answer` and
`person_could_reproduce`. Only reports that a person could reproduce are run. Each first sentence is
printed under the right answer, to be scored by reading. A run's time counts from its first sample,
so installs are left out, and its cause is included. A bare run is one sandboxed process of each
row, stopped after 30 s, which can only count against reprobot.
"""

import argparse
import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from benchmarks.targets import report
from reproducers.plan import Plan, Project
from reproducers.planning import make_plan
from reproducers.protocol import Progress
from reproducers.reading import parse_report, read_report
from reproducers.releases import Target
from reproducers.rendering.answer import headline
from reproducers.reproducer import Report
from reproducers.result import Result, Subject
from reproducers.values import UserError
from runners.execute import execute
from runners.run_context import open_run_context
from runners.sandbox.allowance import Allowance
from runners.settings import RunnerSettings
from runners.trial import Restart, Trial

FACTOR, SECONDS, LONGEST_BARE = 5, 5.0, 30.0


class FirstSample:
    at: float | None = None

    def report(self, progress: Progress) -> None:
        if progress.stage == "sampling" and self.at is None:
            self.at = time.monotonic()

    def save(self, checkpoint: str) -> None:
        pass


def plan_of(path: Path, package: str, created: str | None) -> Plan:
    text = parse_report(path.read_text(encoding="utf-8")).model_dump()
    reproducer = read_report(Report(**text | {"created": created}), package)
    return make_plan(reproducer, Project(package=package), fetched={})


def bare_seconds(plan: Plan, result: Result) -> float:
    rows = [each for each in result.subjects if each.metrics]
    targets = [Target(version=version) for version in dict.fromkeys(s.version for s in rows)]
    plan = plan.model_copy(update={"device": result.device or plan.device})
    with open_run_context(plan, {}, RunnerSettings(), FirstSample()) as context:
        trial = Trial(context)

        def seconds_of(row: Subject) -> float:
            """Of the script as the run had it, with its repairs and the modules that it lacked."""
            while True:
                with context.at(row.point), suppress(Restart):
                    among = context.environments.prepare(targets).environments
                    sample = trial.sample(
                        among[row.version],
                        row.setting,
                        list(among.values()),
                        first=True,
                        allowance=Allowance(process=LONGEST_BARE),
                    )
                    return sample.wall_time

        return sum(map(seconds_of, rows))


def main() -> int:
    parser = argparse.ArgumentParser(description="Run a folder of labelled reports.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, help="a folder for each run's result")
    arguments = parser.parse_args()
    ratios = []
    for path in sorted(arguments.folder.glob("*.md")):
        labels = json.loads(path.with_suffix(".json").read_bytes())
        if not labels["person_could_reproduce"]:
            continue
        print(f"\n{path.stem}\n  right:  {labels['right_answer']}", flush=True)
        try:
            plan = plan_of(path, labels["package"], labels["created"])
        except UserError as error:
            print(f"  refused: {error}")
            continue
        first = FirstSample()
        result = execute(plan, {}, RunnerSettings(), first)
        seconds = time.monotonic() - (first.at or time.monotonic())
        print(f"  answer: {headline(result)}", flush=True)
        if arguments.out:
            (arguments.out / f"{path.stem}.json").write_text(result.model_dump_json())
        if result.verdict != "failed":
            bare = bare_seconds(plan, result)
            ratios.append(seconds / (FACTOR * bare + SECONDS))
            print(f"  {seconds:.0f} s; one bare run of each row takes {bare:.1f} s", flush=True)
    if not ratios:
        sys.exit(f"No report in `{arguments.folder}` gave figures.")
    allowed = f"{FACTOR}× the bare runs plus {SECONDS:.0f} s"
    target = f"The median of {len(ratios)} runs takes {median(ratios):.2f} of {allowed}"
    return report({target: median(ratios) <= 1})


if __name__ == "__main__":
    sys.exit(main())
