"""The words for each code that a verdict's notes, warnings, findings and problems carry."""

from collections.abc import Callable
from string import Formatter
from typing import Any

from reproducers.notes import Note
from reproducers.rendering.changes import predicate
from reproducers.rendering.formatting import count, listed, quantity
from reproducers.rendering.points import point_name
from reproducers.rendering.quoting import ticked
from reproducers.rendering.subjects import name_of, setting_words, version_name
from reproducers.result import Finding, Result, Subject
from reproducers.verdict.remarks import Judgement, Remark

_MAX_OUTPUT = 8000
_POST_SCRIPT = "Post a script that does the slow work and ends, in a code block under `/reproduce`."
_NAME_OTHERS = "Name other versions, or post a mended script in a code block under `/reproduce`."
_SCRIPT_TIME = "so the verdict rests on script time, which leaves out imports"
_MORE_DIGITS = "Print more digits, or time more work."
_NOISY = (
    "The timings vary too much for {rounds} rounds to decide. Raise %s, or choose a quieter "
    "machine with `--runner`."
)
_KERNELS = (
    "compiled kernels. Kernel caches start empty in every sample, so script time and first "
    "iterations include that."
)

_WARNINGS = {
    "busy": "The machine was busy: other processes used about {cores:.1f} cores. That widens the "
    "intervals, and can hide a change in a script that uses every core. Stop them, or choose a "
    "quieter machine with `--runner`.",
    "throttled": "The GPU was throttled during {throttled} of {samples} samples. Check its cooling "
    "and power limit, or choose another machine with `--runner`.",
    "partly_idle": "Some of the script's work may not have been measured. {reason:sentence}",
    "short": "The timed part is short: the script runs for {milliseconds:.1f} ms after its "
    "imports, so one-off costs weigh heavily. Repeat the work until it takes 0.1 s or more.",
    "coarse": f"`{{metric}}` is printed with too few digits to be judged. {_MORE_DIGITS}",
    "coarse_replaced": "`{metric}` is printed with too few digits to be judged, so the verdict "
    f"rests on script time. {_MORE_DIGITS}",
    "limit_too_close": "The samples that ended took nearly as long as the time limit. Raise "
    "`--timeout`.",
    "budget_too_close": "The budget ran out during a sample, too early to call it slow. Raise "
    "`--budget`, or give a `--timeout`.",
    "stalled": "On {version:version}, {stalls:samples} ran far longer than the fast side and then "
    "ended in time at a second try. The machine stalled, or the script hangs now and then. The "
    "figures leave that time out; with `--timeout` every sample runs on.",
    "fewer_repeats": "The script repeats its work, and was run with {changes:parts} on every "
    "version. The gap grows with the count, so more repeats would not close it. Printed "
    "figures are for these counts. With `--timeout` the script runs in full.",
    "repeats_shortened": "The script's repeats would outlast the budget, so it was run with "
    "{changes:parts} on every version. A change that comes only after more repeats would not show, "
    "and one-off costs weigh more. With `--timeout` the script runs in full.",
    "no_sizes": "No exponent was fitted, since that takes timings at three sizes or more. Give "
    "them with `--set {parameter}=A,B,C`, or have the script print each size beside its time.",
    "crashed_at_exit": "On {versions:versions}, the process crashed while Python shut down. The "
    "script had ended by then, so its figures count.",
    "left_out": "Line {line} fails in every compared version, so the script ran without it. If it "
    "matters, post a mended script in a code block under `/reproduce`. {error}",
    "growth_unsteady": "Memory rises and falls too much for a slow leak to show. Raise `--timeout` "
    "to follow it for longer.",
    "left_out_too": "What depends on a failing line was left out too: {lines:lines}.",
    "interrupted": "The run was interrupted, so this is the result so far.",
    "hangs": "{version:version} hit the time limit in {hangs} of {samples} samples, and its "
    "figures leave that time out. Raise `--timeout`.",
    "figure_missing": "{version:version} gave no figure for {metrics:some}, so that was not "
    "compared.",
    "fills_time": "The script repeats its work until a set time has passed, which hides a slowdown "
    "from script time. Print the rounds done per second, or do a fixed number.",
    "overlap_hidden": "{before:version} left more work queued at the script's clock readings than "
    "{after:version}, and each reading waited for it. That can hide a loss of overlap: add "
    "`--try REPROBOT_HOLD_CLOCKS=0` to see both.",
    "too_many_metrics": "Only the first {most} printed metrics are judged.",
    "suspected_idle": "The script may not reach the slow work. {reason:sentence}",
    "swallowed_error": "The `except` on line {line} may have hidden an error, and with it the slow "
    "work. Let the script fail there.",
    "traceback": "The script printed a traceback on {version:version} and went on, so a thread or "
    "a child process may have failed before the slow work. Mend that error first.",
    "unread_job": "Nothing asks for the result of the job on line {line}, so an error in it would "
    "go unseen. Call `result()` or `get()`.",
    "timed_whole": "`{function}` was timed as a whole, so its other steps could hide a slow one. "
    "Have the script print the time of the slow call.",
    "mostly_sleeps": "The script spends most of its time in the `sleep` at line {line}, which "
    "hides what other threads do meanwhile. Have it wait for a fixed amount of work.",
    "slow_exit": "On {version:version}, Python takes longer to start or to exit, which script time "
    "leaves out.",
    "untimed_slower": "Line {line}, which the script does not time, takes longer on "
    "{version:version}. To judge it, put `%time` before it.",
    "too_brief": "Line {line} may be the reported work, and is too brief to show beside the rest "
    "of the script. To judge it, put `%timeit` before it.",
    "keeps_more": "{version:version} holds more memory when the script ends, which a peak does not "
    "show. Have the script print the memory in use.",
    "peaks_higher": "{version:version} needs some megabytes more, which is little beside the rest "
    "of the script. Have the script print the memory of the step that matters.",
    "timed_cold": "The slow timing includes any one-off cost of a first call. To rule that out, do "
    "the same work once before timing it.",
    "little_work": "The script does next to no work after its imports, so it may not reach the "
    "slow part.",
    "brief_variants": "The variants ran once each, and so briefly that one-off costs may hide a "
    "difference. Put `%timeit` before the statement that matters in each.",
    "variant_prepares": "A variant has several statements, and those that only prepare may hide a "
    "difference. Put `%time` before the statement that matters in each.",
    "watched": "The script has no end, so each sample was stopped after about {seconds:.0f} s, and "
    "memory is compared at that point. `--timeout` sets how long to watch.",
    "growth_unreached": "The script was stopped at line {line}, before its last loop, so what "
    "grew may only be its data. Make the earlier part shorter, or raise `--budget`.",
    "growth_brief": "Memory was followed for only {seconds:seconds}, too short for a slow leak to "
    "show. Make the loop longer, or raise `--budget`.",
    "growth_at_rest": "The script did next to no work in the time that was judged, so a leak may "
    "not have had the chance to show.",
    "growth_earlier": "Memory also rose in a loop ahead of line {line}, which was taken for "
    "preparation. To judge that loop, leave out those after it.",
    "growth_holds_more": "Some rows hold more memory than others, though it does not grow. To "
    'judge that, use `--metric "peak memory"` on a script that ends.',
    "forced_backend": "Matplotlib was made to draw with its `Agg` backend, which opens no window. "
    "A change in another backend would not show. `--env MPLBACKEND=NAME` chooses one.",
    "contradicted": "The script's `{metric}` reads as {printed:seconds}, but its whole process ran "
    "for {ran:seconds}. That figure is set aside, and the verdict rests on the other measurements.",
    "contrary": "The script's `{metric}` moves against the script's own running time, so it may "
    "not be what its label says. It is set aside. To judge it, use `--metric NAME:lower` or "
    "`--metric NAME:higher`.",
    "not_positive": "`{metric}` has values below zero, so it has no ratio. It is not judged.",
    "unprinted_change": "What the script prints ({metrics:some}) does not show this change. The "
    "verdict rests on reprobot's own timing of the script. To judge only a printed figure, use "
    "`--metric NAME`.",
    "unsettled": "`{metric}` may have changed for the worse, but varies too much to be sure. To "
    'judge it alone, use `--metric "{metric}"`.',
    "few_rounds": "Only {rounds:rounds} fitted in the budget, which can show only a large change. "
    "Raise `--budget`, or make the script do less.",
    "rough_size": "Only {rounds:rounds} went into the verdict, so the size of the change is rough.",
    "few_pairs": "Only {pairs} of {rounds} rounds gave `{metric}` on both sides. Mend what ends "
    "the script early, and post it in a code block under `/reproduce`.",
    "noisy": _NOISY % "`--budget` or `--threshold`",
    "noisy_at_most_rounds": _NOISY % "`--threshold`",
    "two_groups": "`{metric}` falls into two groups {factor:.1f}× apart on {version:version}. "
    "Thread placement is the usual cause: try `--cpus 1`, or `--env OMP_NUM_THREADS=1`.",
}
_NOTES = {
    "later_baseline": "{baseline:version} is the baseline, because {first:version} gave nothing "
    "to compare.",
    "prints_no_timing": f"The script prints no timing, {_SCRIPT_TIME}.",
    "no_clear_timing": f"No number that the script prints is clearly a timing, {_SCRIPT_TIME}. To "
    "judge one by its label, use `--metric NAME:lower` or `--metric NAME:higher`.",
    "read_as_throughput": "`{metric}` is read as a throughput, so higher is better. Override with "
    '`--metric "{metric}:lower"`.',
    "lower_assumed": "Lower is assumed to be better for `{metric}`. Override with "
    '`--metric "{metric}:higher"`.',
    "repeated_figure": "A figure that is printed again and again counts twice: its first value, "
    "marked `{mark}`, and the mean of the rest.",
    "without_waits": "Other work shared the machine, so the change in `{metric}` leaves out the "
    "time that each process waited for a core. The timings shown include it.",
    "cold_round": "The first round was slower than all the others, and is left out of the change "
    "in `{metric}`.",
    "no_such_pair": "The report sets `{slow}` against `{fast}`, but the script prints no such pair "
    "of metrics, so versions are compared. Name the pair with `--compare A B`.",
    "clocks_held": "The script read its clock with work still queued, so each reading waited for "
    "that work. `--env REPROBOT_HOLD_CLOCKS=0` times the queueing alone.",
    "cut_short": "Samples were cut short on {subjects:subjects}, so the change there is a lower "
    "bound, and what the script prints was not compared. With `--timeout` they run on.",
    "count": "{used:,} in place of {written:,} at line {line}",
    "repeats_restored": "With fewer repeats the script did not settle the question, so it was run "
    "in full.",
    "growth_judged": "Growth is judged in the statement at line {line}, whose first half counts as "
    "warm-up. A cache that is still filling at its end looks like a leak.",
    "growth_watched": "Samples were stopped after at most {seconds:seconds} of the script. "
    "`--timeout` sets how long to watch.",
    "over_and_over": "The script ends too soon to show a leak, so all but its imports and "
    'definitions ran over and over. To run it as written, use `--metric "peak memory"`.',
    "size_guessed": "The script has only one size. `{text}` on line {line} is taken to be it, and "
    "was varied as `{name}`. To choose another, give it a variable and use `--set`.",
    "values_shown": "Showing a value is much of the cost, so each expression's `repr` is timed "
    "too, as in a session. A script that times itself runs as written.",
    "growth_assumed": "The report is taken to be about a leak. To judge the peak, use "
    '`--metric "peak memory"`.',
    "all_compiled": f"Every version {_KERNELS}",
    "some_compiled": f"Only {{versions:versions}} {_KERNELS}",
}
_FINDINGS = {
    "version_differs": "Against {before:version}, {after:version} {changes:parts}.",
    "change_on": "{change:predicate} on `{metric}`",
    "more_changes": "differs on {more} more",
    "contrast": "Within {version:version}, `{b}` {change:predicate} than `{a}`.",
    "memory_differs": "{after:version} {change:predicate} than {before:version}, going by "
    "`{metric}`.",
    "setting_changes": "With {setting:setting}, {version:version} {change:predicate} on "
    "`{metric}`.",
    "setting_same": "{setting:setting} makes no difference.",
    "setting_unclear": "{setting:setting} makes no clear difference.",
    "slowdown_shrinks": "The slowdown shrinks with {setting:setting}: {slow} {change:predicate} "
    "than {fast}.",
    "slowdown_remains": "The slowdown remains with {setting:setting}: {slow} {change:predicate} "
    "than {fast}.",
    "slowdown_unclear": "It is unclear whether the slowdown remains with {setting:setting}.",
    "setting_harms": "With {setting:setting}, {fast} becomes as slow as {slow}.",
    "slowdown_disappears": "The slowdown disappears with {setting:setting}.",
    "version": "{version:version}",
    "metric": "`{metric}`",
}
NOTHING_MEASURED = "Nothing was measured"
NOTHING_COMPARED = "Nothing could be compared"
"""How a failed run's first sentence opens. A problem may open so too, and then goes on with it."""
_PROBLEMS = {
    "unknown_metric": "The script has no metric called `{wanted}`. It has {metrics:names}.",
    "no_contrast": "`{a}` and `{b}` do not name two metrics with one unit. Give `--compare` two of "
    "{metrics:names}.",
    "idle": f"{NOTHING_MEASURED}. {{reason:sentence}} {_POST_SCRIPT}",
    "never_ends": f"{NOTHING_MEASURED}: the script did not end within its time limit on any "
    "version. Make it do less, or raise `--timeout`.",
    "fails_or_never_ends": f"{NOTHING_MEASURED}: on each version the script either failed or did "
    "not end within its time limit. Mend it, make it do less, or raise `--timeout`.",
    "trivial": f"{NOTHING_MEASURED}: the script prints no timing, and ends within a millisecond "
    f'of its imports. {_POST_SCRIPT} To judge the imports, use `--metric "import time"`.',
    "own_loops": f"{NOTHING_MEASURED}: the script chooses its own number of loops, so its total "
    "time says nothing, and it prints no timing. Post one that prints its timings under "
    "`/reproduce`.",
    "nothing_shared": f"{NOTHING_COMPARED}. The versions have no metric in common. " + _NAME_OTHERS,
    "one_measured": f"{NOTHING_COMPARED}. Only {{version:version}} gave figures. " + _NAME_OTHERS,
    "point_failed": f"{NOTHING_COMPARED}. {{point:point}} gave no figures.",
    "too_brief_to_grow": f"{NOTHING_MEASURED}: the script's work ends too soon for its memory to "
    "be followed. Repeat the work in a loop that takes a few seconds, or has no end.",
    "no_gpu_growth": f"{NOTHING_MEASURED}: no GPU's memory could be followed. Add `--device gpu` "
    "and loop for a few seconds, or use `--leak` for the process's own memory.",
    "none_installed": "None of the versions could be installed. {reason}",
    "none_ran": f"The script did not run on any of the versions to compare. {_NAME_OTHERS}",
    "out_of_memory": "The script asks for more memory than this machine gives it, in each version "
    "that was tried. To see how much it needs, post it with a smaller size under `/reproduce`.",
    "interrupted_early": "The run was interrupted before every version had a sample.",
    "larger_sizes_cut": "Its larger sizes would outlast the budget. With `--timeout` they run on.",
    "ended_early": "{failures} of {samples} samples ended early: {error}",
}
_HARDWARE = {
    "other_platform": "{ours} here, {theirs} in the report",
    "other_cores": "{ours:cores} here, {theirs:cores} in the report",
    "no_gpu": "no GPU here, a GPU in the report",
    "no_such_gpu": "no GPU here, `{theirs}` in the report",
    "other_gpu": "`{ours}` here, `{theirs}` in the report",
    "fewer_gpus": "{ours:gpus} here, {theirs:gpus} in the report",
}
_NO_ANSWER = {
    "machine_fault": "",
    "pull_request": "",
    "source_build": "",
    "one_version": "",
    "nothing_claimed": "",
    "far_less": "",
    "slight": "That is slight, and the report may mean a far larger change. To have it count, give "
    "`--threshold`.",
    "setting_only": "That does not rule the report out, since only a setting was tried.",
    "blind_spot": "That does not rule the report out: see the warning below.",
    "ended_early_on": "That does not rule the report out, since {version:version} did not run the "
    "whole script.",
    "not_measured": "That does not rule the report out, since {version:version} was not measured.",
    "slow_version_guessed": "The report does not say which version is the slow one.",
    "fast_version_unknown": "The report names no good version, and one older than these may be "
    "faster.",
    "order_guessed": "Which version the report calls the worse is only a guess, so this may be the "
    "change that it means.",
    "newer_is_worse": "The report seems to call the older version the worse, but may mean this.",
    "order_in_doubt": "The report seems to call the older version the worse, but also says "
    "{quote:code}, so it may mean other work.",
    "point_unfinished": "That does not rule the report out, since {point:point} did not run to "
    "its end.",
    "point_guessed": "Which of them the report calls the worse is only a guess, so this may be the "
    "difference that it means.",
    "variants_guessed": "That the report sets these two against each other is only a guess.",
    "variants_cut": "That does not rule the report out, since each snippet ran by itself.",
    "newer_surroundings": "The report is older than any Python that runs here, so its "
    "dependencies differed too.",
    "python2": "That does not rule the report out, since it is from Python 2 and this is Python 3.",
    "unrun": "That does not rule the report out, since the script may leave out this part: "
    f"{{quote:code}}. {_POST_SCRIPT}",
    "says_alike": "The complaint may be that nothing improved: {quote:code}.",
    "setting_matters": "That does not rule the report out, since {setting:setting} changes the "
    "figures. To compare the versions under it, give it with `--env`.",
    "version_unknown": "The report does not say which version it is about.",
    "sign_of_change": "That does not rule the report out, since `{metric}` seems to differ.",
    "about_memory": "The report is about memory, which shows no such change.",
    "other_kind": "The report is about {about}, for which the script prints no such pair.",
    "only_at_first": "That holds only the first time. Run again in the same process, they take "
    "{slow:seconds} and {fast:seconds}, so the gap may be a one-off cost, such as compiling or "
    "filling a cache, unless the script leaves an option changed.",
    "cached_result": "The fast one hands back a cached result, whose first call takes "
    "{first:seconds}. Give each call a new input, or clear the cache.",
    "two_sizes": "Two sizes do not show how the cost grows. Give three or more with `--set`.",
    "larger_size": "The two differ only in a size, which may account for that. Give three or more "
    "sizes with `--set` to see how the cost grows.",
    "larger_input": "{slow:code} is made larger than {fast:code}, which may account for that. Give "
    "both the same input.",
    "more_elements": "The slow one takes {slow_size:,} elements of {slow:code}, and the fast one "
    "{fast_size:,} of {fast:code}, which may account for that. Give both the same input.",
    "makes_its_input": "The slow timing also makes {name:code}, which the fast one only uses "
    "again. Make it before both timings, or within each.",
    "unequal_repeats": "The two repeat their work unequally often: {slow:,} against {fast:,}. Make "
    "the counts equal, or divide each total by its count.",
    "far_less_work": "The report has {figure:code} for {version:version}, so the script may not do "
    "the reported work.",
    "kind_not_measured": "The report is about {about}, which could not be compared, since the "
    "script did not run to its end. Make it do less, or raise the runner's limits.",
    "about_time": "The report is about time, which shows no such change.",
    "memory_of_imports": "That difference is there once the imports end: the script itself adds "
    "about as much on both.",
    "good_grows_too": "The report says that {version:version} does not leak, so this may be "
    "another leak.",
    "other_row_grows": "The report blames another row for the leak.",
    "leak_not_followed": "A small leak does not show in that. Repeat the work in a loop for some "
    "seconds to look for one.",
    "detail_not_measured": "The report is about a cost that totals can hide, such as a first call, "
    "a rare stall or open files. Have the script print that figure under the report's word for it.",
    "results_differ": "That does not rule the report out, since the script prints other results.",
    "little_memory": "The script uses too little memory to show a change. Make its data larger.",
    "growth_not_claimed": "The report may be about how much memory is used, and not its growth.",
    "script_collects": "The script keeps what it makes on line {line}, so this may be no leak.",
    "script_holds": "What grows is held by the script's {name:code}, so this may be no leak.",
    "collector_off": "The script turns the garbage collector off on line {line}, so this may be "
    "only garbage.",
    "times_less": "{version:version} printed fewer timings, so it may have skipped some work.",
    "good_is_slow": "The report calls {version:version} fast, but that did not end either.",
    "other_call": "The report is about {call:code}, which does not show it.",
    "worse_elsewhere": "But {version:version} looks the worse on {metric:code}, and the report "
    "may mean that. Choose what to judge with `--metric`.",
    "says_worsened": "But the report seems to mean a change the other way, by {quote:code}. If "
    "it means this one, name the figure with `--metric`.",
    "versions_aside": "The report may not mean that comparison by {quote:code}. If it does, give "
    "the two versions.",
    "other_words": "The report may be about {call:code}, which does not show it.",
    "slow_without": "The report may be about {call:code}, and the change is there without that.",
    "other_version": "The report is about {version:version}, which does not show it.",
}
"""Why a run neither confirms nor denies its report. Some reasons need no words."""
WORDS = _NO_ANSWER | _WARNINGS | _NOTES | _FINDINGS | _PROBLEMS | _HARDWARE
"""Templates for `str.format`, whose fields may also use the formats below."""


def _version(version: str) -> str:
    name = version_name(version)
    return name if "`" in name else f"`{name}`"


_FORMATS: dict[str, Callable[[Any], str]] = {
    "version": _version,
    "versions": lambda versions: ", ".join(map(_version, versions)),
    "setting": lambda setting: ticked(setting_words(setting)),
    "code": ticked,
    "point": point_name,
    "subjects": lambda subjects: listed(map(name_of, subjects), 4),
    "names": lambda names: ", ".join(f"`{name}`" for name in names),
    "some": lambda names: listed((f"`{name}`" for name in names), 3),
    "lines": lambda lines: f"line{'s' * (len(lines) > 1)} {listed(map(str, lines), 10)}",
    "parts": lambda parts: listed(map(words_for, parts)),
    "predicate": predicate,
    "seconds": lambda seconds: quantity(seconds, "s"),
    "sentence": lambda text: f"{text[0].upper()}{text[1:].rstrip('.')}.",
    "rounds": lambda amount: count(amount, "round"),
    "samples": lambda amount: count(amount, "sample"),
    "cores": lambda amount: count(amount, "core"),
    "gpus": lambda amount: count(amount, "GPU"),
}


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Remark):
            return words_for(value)
        return (
            _FORMATS[format_spec](value) if format_spec in _FORMATS else format(value, format_spec)
        )


def words_for(remark: Remark) -> Note:
    return Note(remark.code, _Wording().vformat(WORDS[remark.code], (), remark.facts).strip())


def worded(judgement: Judgement) -> Result:
    """The result as it is stored and sent, with each remark as its text."""
    subjects = enumerate(judgement.result.subjects)
    return judgement.result.model_copy(
        update={
            "subjects": tuple(_subject(each, judgement.errors.get(i)) for i, each in subjects),
            "findings": tuple(
                Finding(kind=topic, text=words_for(remark)) for topic, remark in judgement.findings
            ),
            "problem": judgement.problem and words_for(judgement.problem),
            "warnings": tuple(map(words_for, judgement.warnings)),
            "notes": tuple(map(words_for, judgement.notes)),
        }
    )


def _subject(subject: Subject, error: Remark | None) -> Subject:
    output, half = subject.output, _MAX_OUTPUT // 2
    if (over := len(output) - _MAX_OUTPUT) > 0:
        output = f"{output[:half]}\n[… {over} characters left out …]\n{output[-half:]}"
    return subject.model_copy(
        update={"output": output, "error": words_for(error) if error else subject.error}
    )
