import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.metrics.measuring import matching, measure, reconcile
from reproducers.metrics.sizes import size_series
from reproducers.options import Options
from reproducers.reproducer import Claim, Evidence, Reproducer
from reproducers.sample import Sample, Statement

CLOCK = "import time\nstart = time.time()\nwork()\ndt = time.time() - start\n"


def readings(output, script=None, versions=(), **options):
    sample = Sample(status="ok", output=output, wall_time=1)
    return measure(sample, Reproducer(script=script), Options(**options), versions)


def printed(output, script=None, versions=(), **options):
    found = readings(output, script, versions, **options)
    return {name: (pytest.approx(r.value), r.definition.unit) for name, r in found.items()}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("took 12 ms", {"took": (0.012, "s")}),
        ("Elapsed time in ms: 100.", {"Elapsed time in ms": (0.1, "s")}),
        ("310 samples/sec", {"throughput": (310, "samples/s")}),
        ("per call: 0.250000ms", {"per call": (0.00025, "s")}),
        ("0.53 seconds with cache", {"with cache": (0.53, "s")}),
        ("mean of 5 runs: 0.25s", {"mean of 5 runs": (0.25, "s")}),
        ("Cost:0.123456", {"Cost": (0.123456, "")}),
        ("seconds:  1.5", {"seconds": (1.5, "s")}),
        ("latency (ms): 4.5", {"latency (ms)": (0.0045, "s")}),
        ("images_per_sec=1,234.5", {"images_per_sec": (1234.5, "images/s")}),
        ("speed 40 items per second", {"speed": (40, "items/s")}),
        ("decode 59.9 fps", {"decode": (59.9, "frames/s")}),
        ("copy 3.5 GB/s", {"copy": (3.5e9, "B/s")}),
        ("copy 950 MB/s", {"copy": (9.5e8, "B/s")}),
        ("scan 1.5M rows/s", {"scan": (1.5e6, "rows/s")}),
        ("gemm 2.5 GFLOPS", {"gemm": (2.5e9, "FLOP/s")}),
        ("took 1h 2m 3s", {"took": (3723, "s")}),
        ("took 2 minutes and 3.5 seconds", {"took": (123.5, "s")}),
        ("step 2.5 ms/iter", {"step": (0.0025, "s")}),
        ("fit 9.1e-05 s", {"fit": (9.1e-5, "s")}),
        ("total 1min 3.5s", {"total": (63.5, "s")}),
        ("elapsed 0:00:01.250000", {"elapsed": (1.25, "s")}),
        ("peak rss: 210.5 MiB", {"peak rss": (210.5 * 2**20, "B")}),
        ("1000 loops, best of 5: 1.2 msec per loop", {"elapsed": (0.0012, "s")}),
        ("3.1 µs ± 20 ns per loop (mean ± std. dev. of 7 runs)", {"elapsed": (3.1e-6, "s")}),
        ("mean 2.0 ms, std 0.1 ms", {"mean": (0.002, "s")}),
        ("min 1.5 ms max 2.5 ms", {"min": (0.0015, "s"), "max": (0.0025, "s")}),
        ("decode p50: 1 ms p99: 3 ms", {"decode p50": (1e-3, "s"), "decode p99": (3e-3, "s")}),
        ("loss 0.69314 time 1.25", {"time": (1.25, "")}),
        ("shape (64, 128) took 2.5 s", {"shape (64, 128) took": (2.5, "s")}),
        ("2024-05-01 12:00:01,250 INFO load took 3.5 s", {"load took": (3.5, "s")}),
        ("INFO:root:load took 3.5 s", {"load took": (3.5, "s")}),
        ("\x1b[32mload\x1b[0m 3.5 s", {"load": (3.5, "s")}),
        ("script time: 3.5 s", {"script time (printed)": (3.5, "s")}),
        ('{"metric": "f(x)", "value": 2e-06, "unit": "s"}', {"f(x)": (2e-6, "s")}),
        ('{"op": "dot", "time_ms": 4.5, "loss": 0.3}', {"dot time_ms": (0.0045, "s")}),
        ("{'latency': {'p50': 0.5}, 'acc': 0.9}", {"latency p50": (0.5, "")}),
        ("{'elapsed': np.float64(0.5)}", {"elapsed": (0.5, "")}),
        ('{"name": "dot", "mean": 4.5, "unit": "ms"}', {"dot mean": (0.0045, "s")}),
        ('{"load": "12 ms"}', {"load": (0.012, "s")}),
    ],
)
def test_a_unit_or_a_label_makes_a_number_a_metric(line, expected):
    assert printed(line) == expected


@pytest.mark.parametrize(
    "output",
    [
        "1.6.0",
        "mxnet 2.0.0b1",
        "(64, 1024)",
        "[0.25 0.5  0.75]",
        "loss: 0.693",
        "checksum 1234.5678",
        "accuracy 93.5%",
        "speedup: 3.2x",
        "0.53",
        "ran it 5 times",
        "time steps: 100",
        "timeout: 30 s",
        "input size: 64 MB",
        "started at time 12:30:45",
        " 40%|████      | 4/10 [00:01<00:02,  3.50it/s]",
        "100it [03:02,  1.82s/it]",
        "50/50 [==============================] - 5s 3ms/step - loss: 0.29",
        "IQR: 0.20 us",
        "time saved: 0.5 s",
        "free memory: 1200 MB",
        "lib.py:3: UserWarning: this took 3.5 s",
        "[12:00:01] src/operator/cudnn.cc:97: Running performance tests for 3 s",
        'Traceback (most recent call last):\n  File "x.py", line 3\n    wait("3 s")\nFail: 3 s',
    ],
)
def test_other_numbers_are_not_metrics(output):
    assert printed(output) == {}


@pytest.mark.parametrize(
    ("code", "output", "expected"),
    [
        ("print(time.time() - start)", "0.53", {"elapsed": (0.53, "s")}),
        ("print('label', dt)", "label 0.53", {"label": (0.53, "s")}),
        ("print(n / dt)", "70.5", {"throughput": (70.5, "/s")}),
        ("rate = size * n / dt\nprint(rate)", "70.5", {"rate": (70.5, "/s")}),
        ("print('each', dt / 1000)", "each 0.5", {"each": (0.5, "s")}),
        ("print('each %.1f' % (dt / n * 1000))", "each 2.5", {"each": (0.0025, "s")}),
        ("print('a {:.2f}'.format(dt))", "a 0.25", {"a": (0.25, "s")}),
        ("print(f'{name}: {dt:8.3f}')", "dot:    0.250", {"dot": (0.25, "s")}),
        ("print('a ' + str(dt))", "a 0.25", {"a": (0.25, "s")}),
        ("log.info('a %f', dt)", "INFO:root:a 0.25", {"a": (0.25, "s")}),
        ("print(ctx, way, dt)", "cpu(0) gluon 4.7", {"cpu(0) gluon": (4.7, "s")}),
        ("print(dt, total.sum())", "0.5 17.25", {"dt": (0.5, "s")}),
        ("print(total.sum(), dt)", "17.251234 0.5", {"dt": (0.5, "s")}),
        ("print(x.sum())\nprint(dt)", "17.25\n0.5", {"dt": (0.5, "s")}),
        ("print(np.__version__)\nprint(dt)", "1.20.1\n0.5", {"dt": (0.5, "s")}),
        ("print(frame)\nprint(dt)", "  a  b\n0  1  2\n0.5", {"dt": (0.5, "s")}),
        ("for x in xs:\n  print(x.loss)\nprint(dt)", "0.9\n0.8\n0.7\n0.5", {"dt": (0.5, "s")}),
        ("print(start)\nprint(dt)", "1700000000.25\n0.5", {"dt": (0.5, "s")}),
        ("print('ratio', dt / dt)\nprint('a', dt)", "ratio 1.5\na 0.5", {"a": (0.5, "s")}),
        ("print('waits 2 s')\nprint('a', dt)", "waits 2 s\na 0.5", {"a": (0.5, "s")}),
        ("ts = []\nts.append(dt)\nprint('m', np.median(ts))", "m 0.5", {"m": (0.5, "s")}),
        ("total = 0\ntotal += dt\nprint(total)", "0.5", {"total": (0.5, "s")}),
        ("def f():\n  return y, dt\ny, t = f()\nprint(y, t)", "3.14159 0.5", {"t": (0.5, "s")}),
        ("def show(n, t):\n  print(n, t)\nshow('a', dt)", "a 0.5", {"a": (0.5, "s")}),
        ("r = {}\nr['a'] = dt\nfor k, v in r.items():\n  print(k, v)", "a 0.5", {"a": (0.5, "s")}),
        ("print({'fit': dt, 'r2': r2})", "{'fit': 0.5, 'r2': 0.9}", {"fit": (0.5, "s")}),
        (
            "t = time.time_ns()\nprint((time.time_ns() - t) / 1e6)",
            "2.5",
            {"elapsed": (0.0025, "s")},
        ),
        ("print(p.memory_info().rss / 2**20)", "2.5", {"rss": (2.5 * 2**20, "B")}),
        ("print(datetime.now() - began)", "0:00:01.500000", {"elapsed": (1.5, "s")}),
        ("print('untraced', helper.of(dt))", "untraced 0.5", {"untraced": (0.5, "")}),
        ("print('each', dt * scale)", "each 2.5", {"each": (2.5, "")}),
        ("dt *= 1000\nprint('each', dt)", "each 2.5", {"each": (2.5, "")}),
        ("print('cost', c, 'time', dt)", "cost 0.69 time 0.5", {"time": (0.5, "s")}),
        (
            "while time.time() < start + 2:\n  n += 1\nprint(n, 'calls in', dt, 's')",
            "500 calls in 2.0 s",
            {"calls": (250, "calls/s")},
        ),
        ("print('loss', helper.of(dt))", "loss 0.5", {}),
        (
            "print(timeit.timeit('f(x)', number=9))\nprint(timeit.timeit(lambda: g(), number=9))",
            "1.5\n0.5",
            {"f(x)": (1.5, "s"), "g()": (0.5, "s")},
        ),
        (
            "print(time.time() - start)\nprint(time.time() - start)",
            "1.5\n0.5",
            {"elapsed #1": (1.5, "s"), "elapsed #2": (0.5, "s")},
        ),
        ("print('a', end=' ')\nprint(dt)", "a 0.5", {"a": (0.5, "s")}),
        ("line = 'a %f' % dt\nprint(line)\nprint(dt)", "a 0.5", {"a": (0.5, "s")}),
        ("r = {}\nr[name] = dt\nprint(r)", "{'dot': 0.5}", {"dot": (0.5, "s")}),
        ("print({q: dt * 1e3 for q in qs})", "{'p50': 2.5}", {"p50": (0.0025, "s")}),
        (
            "print('first call', dt, 'rest', dt)",
            "first call 1.5 rest 0.5",
            {"first call": (1.5, "s"), "rest": (0.5, "s")},
        ),
        (
            "a = b = dt\nfor n in ns:\n  print(n, a, b)",
            "10 1.5 0.5\n99 2.5 0.7",
            {"a 10": (1.5, "s"), "b 10": (0.5, "s"), "a 99": (2.5, "s"), "b 99": (0.7, "s")},
        ),
        ("print(fit, dt)", "<function fit at 0x7f3a90> 0.5", {"fit": (0.5, "s")}),
        ("a = b = dt\nprint(a, b)", "1.5 0.5", {"a": (1.5, "s"), "b": (0.5, "s")}),
    ],
)
def test_the_printed_expression_says_what_a_number_is(code, output, expected):
    assert printed(output, CLOCK + code) == expected


def test_a_labelled_number_is_no_timing_in_a_script_that_reads_no_clock():
    assert printed("total 0.53", "print('total', work())") == {}


def test_more_is_better_only_for_a_rate():
    found = readings("a 70.5\nb 0.5", CLOCK + "print('a', n / dt)\nprint('b', dt / n)")
    assert (found["a"].definition.better, found["b"].definition.better) == ("higher", "lower")


def test_the_first_iteration_counts_apart_from_the_steady_state():
    times = (9.0, 1.0, 1.2, 1.1)
    output = "\n".join(f"epoch {i}: loss=0.{i}5 time={t}" for i, t in enumerate(times))
    assert printed(output) == {"time": (1.1, ""), "time (first)": (9.0, "")}


def test_batch_numbers_count_iterations_but_batch_sizes_do_not():
    counted = "\n".join(f"Epoch[0] Batch [{n}]\tSpeed: {n}.5 samples/sec" for n in (20, 40, 60))
    assert len(printed(counted)) == 2
    spans = "\n".join(f"Batch [{n}-{n + 20}]\tSpeed: 5.5 samples/sec" for n in (0, 20, 40))
    assert list(printed(spans)) == ["Speed", "Speed (first)"]
    sized = "\n".join(f"batch {n}: 0.5 s" for n in (1, 8, 64))
    assert list(printed(sized)) == ["batch 1", "batch 8", "batch 64"]


def test_parameters_keep_their_own_metrics():
    assert list(printed("threads 1: 0.5 s\nthreads 2: 0.3 s\nthreads 3: 0.2 s")) == [
        "threads 1",
        "threads 2",
        "threads 3",
    ]


def test_a_heading_tells_equal_labels_apart():
    output = "decode:-----\np50: 1 ms\nresize:-----\np50: 2 ms"
    assert printed(output) == {"decode p50": (0.001, "s"), "resize p50": (0.002, "s")}


def test_repeated_memory_figures_give_their_peak():
    assert printed("rss 10 MB\nrss 30 MB\nrss 20 MB") == {"rss": (30e6, "B")}


@pytest.mark.parametrize("version", ["1.11", "2.0", "1.6.0b20191101", "2.0.0beta1", "1.7.0.post2"])
def test_a_version_in_a_label_is_no_part_of_the_name(version):
    script = CLOCK + "print('lib', lib.__version__, 'fit', dt)"
    assert printed(f"lib {version} fit 0.5", script, [version]) == {"lib fit": (0.5, "s")}


def test_a_timing_that_equals_the_version_is_kept():
    assert printed("fit 2.0", CLOCK + "print('fit', dt)", ["2.0"]) == {"fit": (2.0, "s")}


def test_a_result_inside_a_label_does_not_split_the_metric():
    later = reconcile(readings("found 17 paths in 0.5 s"), readings("found 12 paths in 0.5 s"))
    assert list(later) == ["found 12 paths in"]


def test_the_digits_printed_give_the_rounding():
    found = readings("a 0.01 s\nb 12 ms")
    assert (found["a"].rounding, found["b"].rounding) == pytest.approx((0.005, 0.0005))


def test_the_metric_option_can_name_any_labelled_number_and_its_direction():
    found = readings("score: 12.5\nloss: 0.3", metric="score", better="higher")
    assert {name: (r.value, r.definition.better) for name, r in found.items()} == {
        "score": (12.5, "higher")
    }


def test_totals_are_left_out_where_they_say_nothing():
    figures = {"wall_time": 2, "script_time": 1, "import_time": 1, "cpu_time": 2, "peak_memory": 9}
    whole, crashed = Sample(status="ok", **figures), Sample(status="failed", **figures)
    assert len(measure(whole, Reproducer(), Options())) == 4
    assert list(measure(crashed, Reproducer(), Options())) == ["import time"]
    calibrated = measure(whole, Reproducer(calibrated=True), Options())
    assert list(calibrated) == ["import time", "peak memory"]


def test_a_name_matches_exactly_before_it_matches_in_part():
    names = ["fit", "fit (first)", "fit sparse", "script time"]
    assert matching("FIT", names) == ["fit"]
    assert matching("sparse", names) == ["fit sparse"]
    assert matching("first", names) == ["fit (first)"]
    assert matching("predict", names) == []


PIECES = "0 1 9 . , : - e 1e999 ms s /s min MB time { } [ ] ( ) ' \" % ± 0:00:01.5"
FRAGMENTS = st.sampled_from([*PIECES.split(), " ", "\n"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=30).map("".join))
def test_no_output_crashes_the_reading(output):
    found = readings(output, CLOCK + "print(a, b, dt)\nprint(dt)", metric="time")
    assert all(0 <= reading.value < float("inf") for reading in found.values())


def test_a_timer_that_an_error_unwinds_gives_no_figure():
    script = (
        "class Timer:\n  def __exit__(self, *_):\n    print(self.name, time.time() - self.start)\n"
        "with Timer('load'):\n  load()\nwith Timer('fit'):\n  fit()"
    )
    for status, names in (("ok", ["load", "fit"]), ("failed", ["load"])):
        sample = Sample(status=status, output="load 0.5\nfit 0.001", wall_time=1)
        assert list(measure(sample, Reproducer(script=script), Options())) == names


TIMER = "import time\ndef bench(x):\n  t = time.time(); x(); report(x, time.time() - t)\n"


def of_calls(calls, output, finished=9):
    lines = range(4, 4 + len(calls))
    ran = [
        Statement(line=n, end_line=n, text="", wall=0, cpu=0, finished=n < 4 + finished)
        for n in lines
    ]
    sample = Sample(status="failed", output=output, wall_time=99, statements=tuple(ran))
    return measure(sample, Reproducer(script=TIMER + "\n".join(calls)), Options())


@pytest.mark.parametrize(
    ("calls", "output", "expected"),
    [
        (
            ["bench(a)", "print(bench(b))"],
            "took 1 s\ntook 9 s",
            {"took, for bench(a)": 1, "took, for bench(b)": 9},
        ),
        (["bench(a)", "bench(a)"], "took 9 s\ntook 1 s", {"took (first)": 9, "took": 1}),
        (["bench(a)", "bench(b)"], "a 1 s\nb 9 s", {"a": 1, "b": 9}),
        (["bench(a)", "bench(b)"], "a 1 s\na 2 s\nb 9 s", {"a (first)": 1, "a": 2, "b": 9}),
        (["bench(a)", "for x in y: bench(x)"], "a 1 s\na 2 s", {"a (first)": 1, "a": 2}),
    ],
)
def test_like_lines_of_unlike_calls_are_metrics_of_their_own(calls, output, expected):
    assert {name: each.value for name, each in of_calls(calls, output).items()} == expected


@pytest.mark.parametrize("output", ["took 1 s\ntook 9 s", "took 1 s\ntook 9 s\ntook 5 s"])
def test_a_call_that_fails_leaves_the_others_their_names(output):
    found = of_calls(["bench(a)", "bench(b)", "bench(c)"], output, finished=2)
    assert [found[f"took, for bench({each})"].value for each in "ab"] == [1, 9]


def test_the_first_call_keeps_its_name_where_the_second_fails():
    found = of_calls(["bench(a)", "bench(b)"], "took 1 s", finished=1)
    assert found["took, for bench(a)"].value == 1


def test_a_time_whose_call_is_not_known_is_given_to_none():
    calls = ["bench(a)", "bench(b)"]
    whole, skipped = of_calls(calls, "took 1 s\ntook 9 s"), of_calls(calls, "took 9 s")
    assert list(reconcile(skipped, whole)) == ["took"]


@pytest.mark.parametrize(("call", "count"), [("bench({0}, 5)", 1), ("bench({0}, {0})", 0)])
def test_a_calls_number_is_a_size_only_if_it_alone_changes(call, count):
    names = of_calls([call.format(n) for n in (100, 200, 400)], "took 1 s\n" * 3)
    assert len(size_series(names, "")) == count


def test_a_word_that_names_nothing_is_no_label():
    output = "".join(f"{count}/30 in 2 ms\n" for count in range(30))
    assert list(printed(output)) == ["elapsed", "elapsed (first)"]


def test_a_short_word_that_the_script_chose_stays_its_label():
    assert list(printed("in: 1 s\nafter: 2 s")) == ["in", "after"]


@pytest.mark.parametrize(
    ("prints", "alone", "metric", "expected"),
    [
        (9, True, None, {"took (early)": 2.5, "took (late)": 8.5}),
        (9, False, "took (late)", {"took (early)": 2.5, "took (late)": 8.5}),
        (9, False, None, {"took": 5.5}),
        (9, True, "took", {"took": 5.5}),
        (5, True, None, {"took": 3.5}),
    ],
)
def test_a_series_that_is_said_to_drift_is_given_by_its_ends(prints, alone, metric, expected):
    said = Evidence(status="guessed", text="slower and slower")
    reproducer = Reproducer(claim=Claim(alone=alone, evidence={"drift": said}))
    output = "".join(f"took {count + 1} s\n" for count in range(prints))
    sample = Sample(status="ok", output=output, wall_time=99)
    found = measure(sample, reproducer, Options(metric=metric))
    assert {name: each.value for name, each in found.items()} == expected | {"took (first)": 1}


@pytest.mark.parametrize(("line", "is_timed"), [(2, False), (6, False), (8, True)])
def test_a_variant_that_fails_before_its_timing_has_none(line, is_timed):
    script = f"load()\nprepare()\n# variant: one\n{CLOCK}report(dt)\n"
    sample = Sample(status="failed", output="took 0.25 s", wall_time=1, error_line=line)
    found = measure(sample, Reproducer(script=script, own_line=5), Options())
    assert ("timed part" in found) == is_timed


@pytest.mark.parametrize("own", [CLOCK, "work()\n"], ids=["with a clock", "without"])
def test_a_failed_variant_takes_no_timing_from_a_warning(own):
    output = "Compiling may take 0.1 s.\nThe lock is held for 5 ms."
    sample = Sample(status="failed", output=output, wall_time=1, error_line=3)
    script = f"# variant: one\nload()\nfail()\n{own}"
    assert measure(sample, Reproducer(script=script, own_line=2), Options()) == {}
