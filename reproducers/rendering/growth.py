"""Memory's growth in words: the first sentence, the table and the allocation sites."""

from reproducers.growth import GPU_GROWTH, Growth, Site
from reproducers.rendering.formatting import listed, number, quantity, scale_for
from reproducers.rendering.quoting import prose, table, ticked
from reproducers.rendering.subjects import name_of, package_of, trouble_of, value_of, version_name
from reproducers.rendering.truncation import Room, blocks, left_out
from reproducers.result import PEAK_MEMORY, Result, Step, Subject
from reproducers.verdict.growth import grows_in_newest, growth_in, newest_like, suspect_of

_MOST_SITES = 5
_ELSEWHERE = {
    "grows": "it grows in {} too",
    "flat": "flat in {}",
    "levels off": "it levels off in {}",
    "inconclusive": "unclear in {}",
}


def state_words(growth: Growth) -> str:
    return "levels off" if growth.levels_off and growth.verdict == "flat" else growth.verdict


def rate_words(bytes_per_second: float) -> str:
    """With its sign: `+12 MB/s`."""
    return ("+" if bytes_per_second >= 0.5 else "") + quantity(round(bytes_per_second), "B/s")


def interval_words(growth: Growth) -> str:
    if growth.at_limit:
        return "up to the memory limit"
    divisor, unit = scale_for(max(map(abs, growth.interval)), "B/s")
    low, high = (number(end / divisor) for end in growth.interval)
    return f"{low} to {high} {unit}"


def growth_sentence(result: Result) -> tuple[str, str]:
    """What holds for the row that matters most, and for the others."""
    if (first := suspect_of(result)) is None:
        return "", ""
    suspect, growth = first
    memory, name = "GPU memory" if result.headline == GPU_GROWTH else "memory", name_of(suspect)
    pace = f"{quantity(growth.bytes_per_second, 'B')} a second"
    if growth.verdict == "grows":
        claim = f"{memory} grows by {pace} in {name}"
        tail = ", until it reaches the memory limit" if growth.at_limit else ""
    elif growth.verdict == "flat":
        claim = f"{memory} {'levels off' if growth.levels_off else 'is flat'} in {name}"
        tail = f", where any growth is under {quantity(max(growth.interval[1], 0), 'B')} a second"
    else:
        claim = f"{memory} in {name} neither levels off nor grows steadily"
        tail = f" within {quantity(growth.seconds, 's')}"
        if result.headline != GPU_GROWTH and PEAK_MEMORY in suspect.metrics:
            tail += f", and peaks at {value_of(suspect, PEAK_MEMORY)}"
    newest = newest_like(result, suspect)
    others: dict[str, list[str]] = {}
    for each in result.subjects:
        said_later = each is newest and not each.named and growth.verdict == "grows"
        if each is not suspect and not said_later and (found := growth_in(each, result.headline)):
            others.setdefault(state_words(found), []).append(name_of(each))
    elsewhere = (_ELSEWHERE[state].format(listed(names, 4)) for state, names in others.items())
    return claim, "; ".join([tail, *elsewhere])


def newest_sentence(result: Result) -> str:
    """Whether the newest release has a leak that was found."""
    first = suspect_of(result)
    if first is None or first[1].verdict != "grows":
        return ""
    suspect = first[0]
    newest = newest_like(result, suspect)
    if newest is None:
        name = version_name(result.newest_release) if result.newest_release else ""
        return name and f"The newest release, {name}, was not measured."
    name, found = version_name(newest.version), growth_in(newest, result.headline)
    if newest is suspect or newest.named:
        return f"{name} is the newest release."
    if found is None or grows_in_newest(result) is None:
        return f"Whether it grows in {name}, the newest release, could not be told."
    if found.verdict == "grows":
        return f"It still grows in {name}, the newest release."
    return f"It {'levels off' if found.levels_off else 'is flat'} in {name}, the newest release."


def unnamed_words(result: Result) -> str:
    found = suspect_of(result)
    unnamed = found and not found[0].named and version_name(found[0].version)
    return f"; the report does not name {unnamed}" if unnamed else ""


def step_words(step: Step) -> str:
    """By how much a bisection's step changes the growth, or else its direction."""
    if step.bytes_per_second is None:
        return step.direction
    more = "more" if step.bytes_per_second > 0 else "less"
    return f"{quantity(abs(step.bytes_per_second), 'B')} a second {more}"


def growth_rows(result: Result, most: int, longest: int = 300) -> tuple[list[str], list[list[str]]]:
    """The table's header and its first rows, as plain text."""
    subjects = result.subjects[:most]
    columns = [(package_of(result), [name_of(each) for each in subjects])]
    for title, growths in (
        ("memory", [each.growth for each in subjects]),
        ("GPU memory", [each.gpu_growth for each in subjects]),
    ):
        if any(growths):
            columns += [
                (f"{title} after warm-up", [state_words(g) if g else "–" for g in growths]),
                ("growth (99% interval)", [_rate_cell(each) for each in growths]),
            ]
    followed = [quantity(each.growth.seconds, "s") if each.growth else "–" for each in subjects]
    columns.append(("followed for", followed))
    columns.append((PEAK_MEMORY, [value_of(each, PEAK_MEMORY) for each in subjects]))
    if any(notes := [_note_on(each, longest) for each in subjects]):
        columns.append(("note", notes))
    rows = zip(*(cells for _, cells in columns), strict=True)
    return [title for title, _ in columns], list(map(list, rows))


def growth_table(result: Result, room: Room) -> str:
    header, rows = growth_rows(result, room.rows, min(room.text, 300))
    marked = [
        [prose(name), *("🔴 **grows**" if cell == "grows" else prose(cell) for cell in cells)]
        for name, *cells in rows
    ]
    shown = table(list(map(prose, header)), marked, ())
    return blocks([shown, left_out(len(result.subjects), len(rows), "rows")])


def allocation_sites(result: Result) -> tuple[str, list[str]]:
    """A title and its lines, as plain text."""
    for each in result.subjects:
        if each.growth and each.growth.sites:
            title = f"Allocated in {name_of(each)} and not freed, by {each.growth.traced_by}"
            return title, [_site_words(site) for site in each.growth.sites[:_MOST_SITES]]
    return "", []


def _note_on(subject: Subject, limit: int) -> str:
    brief = subject.growth is None and subject.status == "ok"
    return trouble_of(subject, limit) or ("ends too soon to be judged" if brief else "")


def _site_words(site: Site) -> str:
    function = f", in {ticked(site.function)}" if site.function else ""
    return f"{quantity(site.size, 'B')} at {ticked(f'{site.file}:{site.line}', 140)}{function}"


def _rate_cell(growth: Growth | None) -> str:
    return f"{rate_words(growth.bytes_per_second)} ({interval_words(growth)})" if growth else "–"
