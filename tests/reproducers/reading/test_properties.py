from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reproducers.reading import (
    Fetched,
    decode,
    on_cpu,
    parse_report,
    read_report,
    read_script,
    version_branch_warning,
    with_files,
)
from reproducers.reading.blocks import document_of
from reproducers.reproducer import Report, Reproducer
from reproducers.values import UserError
from reproducers.versions import parse_version
from tests.support.reading import fenced, read

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

REPORTS = [p.read_text(encoding="utf-8") for p in sorted(Path(__file__).parent.glob("*cases/*.md"))]
PIECES = [
    *"\n\n\n \t`'\"()[]{}#:=,.|\\%>²٣\0\ud800",
    *("```", "```python\n", ">>> ", "... ", "In [1]: ", "%timeit ", "%%time\n", "print ", "1.2"),
    *("import numpy as np\n", "np.f(", "for i in x:", "python -m timeit ", "python -c ", "-s "),
    *("pip install ", "export A_B=", "mx.gpu(1)", "https://gist.github.com/a/b", "<!--", "<pre>"),
    *("numpy ", ".x", "b2019", " s", "slower than ", "abc1234", "--gpus ", "python a.py "),
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(REPORTS))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(noise)[:30] + text[start + draw(st.integers(0, 40)) :]
    return text


def check(reproducer):
    assert Reproducer.model_validate_json(reproducer.model_dump_json()) == reproducer
    assert reproducer.script or reproducer.links or reproducer.problem
    assert all(
        parse_version(version).kind in ("release", "series") for version in reproducer.versions
    )
    assert all(parse_version(commit).kind == "commit" for commit in reproducer.commits)


@pytest.mark.slow
@seeded
@given(noise | damaged(), st.sampled_from([None, "numpy", "mxnet"]))
def test_no_report_crashes_the_reader(text, package):
    check(read_report(parse_report(text), package))


@pytest.mark.slow
@seeded
@given(noise | damaged(), st.sampled_from(["a.py", "b/a.ipynb"]))
def test_no_file_crashes_the_reader(text, name):
    version_branch_warning(text + "version", "1.2")
    with suppress(UserError):
        check(found := read_script(text, None, name))
        check(on_cpu(found))
    with suppress(UserError):
        file = Fetched(name, text.encode(errors="replace"), "https://example.org")
        check(with_files(Reproducer(), {name: file}, "numpy"))


@seeded
@given(st.binary(max_size=60))
def test_bytes_give_text_or_a_message(data):
    with suppress(UserError):
        assert not {"\r", "\0"} & set(decode(data))


@seeded
@given(st.lists(st.tuples(st.booleans(), st.text("ab (`\n", min_size=1)), max_size=6))
def test_well_formed_fences_are_read_as_commonmark_reads_them(parts):
    texts = [(code, " ".join(text.replace("`", "`a").split()) + "b") for code, text in parts]
    body = "\n".join(fenced(text) if code else text for code, text in texts)
    expected = [token.content for token in MarkdownIt().parse(body) if token.type == "fence"]
    blocks = [block for block in document_of(Report(body=body)).blocks if block.fenced]
    assert [block.lines[0].text + "\n" for block in blocks] == expected


def test_reading_runs_nothing(tmp_path):
    canary = tmp_path / "canary"
    code = f"import numpy; open({str(canary)!r}, 'w')"
    assert read(fenced(code) + f'`python -c "{code}"` `python a.py $(touch {canary})`').script
    assert not canary.exists()


@pytest.mark.parametrize("terms", [240, 900])
def test_a_long_sum_is_kept_whole(terms):
    line = "x = " + " + ".join(["np.e"] * terms)
    assert line in read(fenced(f"import numpy as np\n{line}\nprint(x)")).script
