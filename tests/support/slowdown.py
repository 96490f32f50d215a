"""A report of a large slowdown, and an index on which it is real."""

from contextlib import contextmanager

from tests.support.index import LocalIndex

TITLE = "widget 2.0.0 is slower than 1.0.0"
REPORT = """\
```python
import time
import widget

start = time.perf_counter()
widget.work()
print("took", time.perf_counter() - start)
```
"""


@contextmanager
def slow_index():
    with LocalIndex() as index:
        for version, seconds in (("1.0.0", 0.03), ("2.0.0", 0.6)):
            index.add("widget", version, f"import time\n\ndef work():\n    time.sleep({seconds})\n")
        yield index
