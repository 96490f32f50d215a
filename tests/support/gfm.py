"""What GitHub makes of a comment, by its own parser, cmark-gfm."""

import re
from html.parser import HTMLParser

from cmarkgfm import Options, github_flavored_markdown_to_html

_REFERENCE = re.compile(r"@\w|#\d|\bgh-\d|/(issues|pull|discussions)/\d", re.I | re.ASCII)
_VOID = {"hr", "br", "img", "input"}


class Rendered(HTMLParser):
    """`tags` in order, `links`, the text of `fences`, all other `text`, and table `rows`."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.links, self.fences, self.rows, self.text = [], [], [], [], ""
        self.open, self.comments = [], []
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        self.feed(github_flavored_markdown_to_html(markdown, options))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        if tag not in _VOID:
            self.open.append(tag)
        if tag == "a":
            self.links.append(dict(attrs)["href"])
        elif tag == "pre":
            self.fences.append("")
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        if tag not in _VOID:
            assert self.open.pop() == tag

    def handle_comment(self, data):
        self.comments.append(data)

    def handle_data(self, data):
        if "pre" in self.open:
            self.fences[-1] += data
            return
        self.text += data
        if "td" in self.open or "th" in self.open:
            self.rows[-1][-1] += data

    @property
    def references(self):
        """What would notify someone or link an issue. Code spans count: email replies drop them."""
        return [match[0] for match in _REFERENCE.finditer(self.text)]
