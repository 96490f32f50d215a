"""A matplotlib figure as inline SVG that follows the page's colour scheme.

The pages' policy forbids inline styles, so each becomes an attribute. Figures are drawn in
placeholder colours, each of which becomes a class that the style sheet colours.
"""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

SERIES = 7
_NAMES = ["ink", "soft", "rule", "bad", "warn", *(f"series{n}" for n in range(SERIES))]
COLOURS = {name: f"#0100{index:02x}" for index, name in enumerate(_NAMES)}
_CLASSES = {colour: name for name, colour in COLOURS.items()}
_WIDTH = 430
"""In points: narrow enough that a phone can show the text at nearly its own size."""

# The settings and the font cache are global, and the server has threads.
_LOCK = threading.Lock()
# Labels stay text, so it is the browser's fonts that have to know a character.
warnings.filterwarnings("ignore", message=r"Glyph \d+ .* missing from")


@contextmanager
def drawing(height: float) -> Iterator[Figure]:
    """A figure, to draw on and pass to `inline` before the block ends."""
    style: dict[Any, Any] = {
        "svg.fonttype": "none",
        "svg.hashsalt": "reprobot",
        "text.parse_math": False,
        "font.size": 12.5,
        "text.color": COLOURS["ink"],
        "axes.labelcolor": COLOURS["soft"],
        "axes.edgecolor": COLOURS["rule"],
        "axes.facecolor": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.spines.left": False,
        "axes.axisbelow": True,
        "grid.color": COLOURS["rule"],
        "xtick.color": COLOURS["rule"],
        "xtick.labelcolor": COLOURS["soft"],
        "ytick.labelcolor": COLOURS["soft"],
        "ytick.major.size": 0,
        "ytick.major.pad": 8,
        "legend.frameon": False,
    }
    with _LOCK, matplotlib.rc_context(style):
        yield Figure(figsize=(_WIDTH / 72, height / 72), layout="constrained", frameon=False)


def inline(figure: Figure, description: str) -> Markup:
    document = io.BytesIO()
    figure.savefig(document, format="svg")
    root = ElementTree.fromstring(document.getvalue())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        _restyle(element)
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag not in ("style", "metadata")]
    box = root.attrib["viewBox"]
    root.attrib = {"viewBox": box, "role": "img", "aria-label": description, "class": "plot"}
    # The serialiser has escaped every label.
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _restyle(element: ElementTree.Element) -> None:
    classes = []
    for declaration in element.attrib.pop("style", "").split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        if value in _CLASSES:
            classes.append(f"{name}-{_CLASSES[value]}")
        elif name and not name.startswith("font"):
            element.set(name, value)
    if classes:
        element.set("class", " ".join(classes))
    if element.tag == "g":  # Every figure numbers its groups alike, and nothing refers to them.
        element.attrib.pop("id", None)
    if target := element.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
        element.set("href", target)
