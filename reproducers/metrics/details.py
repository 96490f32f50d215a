"""Words for a cost that a run's total time and peak memory can hide."""

import re

DETAIL = re.compile(
    r"(?i)\b(?:first(?! (?:of all|noticed|saw|seen|appear|time i))|spik[ey]s?|stalls?|pauses?"
    r"|jitter|tail latenc\w+|worst.case|p9\d+|percentiles?|occasional\w*|intermittent\w*"
    r"|sporadic\w*|once in a while|shared memory|descriptors?|handles|open files|converg\w+)\b"
)
