"""From bytes, however they were saved or mailed, to the text of a report."""

import codecs
import re
import textwrap

from reproducers.reproducer import Report
from reproducers.values import UserError

MAX_CHARACTERS = 1024 * 1024
"""The most text that one report, with its replies, or one script may hold."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\u2060\ufeff\ud800-\udfff]"
)
_MAIL_SUBJECT = re.compile(
    r"^.{0,100}? (?:opened a new|commented on) issue #\d+: ?(.{0,300}?)\s{0,4}URL: \S+", re.M
)
_MAIL_FOOTER = re.compile(r"^.{0,80}This is an automated message from|-- This is an autom", re.M)


def check_size(length: int, what: str = "the report") -> None:
    if length > MAX_CHARACTERS:
        raise UserError(
            f"{_capital(what)} is longer than the limit of {MAX_CHARACTERS:,} characters. "
            "Move logs and data to attachments."
        )


def decode(data: bytes, what: str = "the report") -> str:
    """The text in `data`, with Unix line ends."""
    check_size(len(data) // 4, what)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{_capital(what)} is not valid {encoding.removesuffix('-sig').upper()} text: see "
            f"byte 0x{data[error.start]:02x} on line {line}. Save it as UTF-8."
        ) from None
    if "\0" in text:
        raise UserError(f"{_capital(what)} is binary data, not text. Give a UTF-8 text file.")
    return _unix_lines(text).lstrip("\ufeff")


def clean(text: str) -> str:
    """`text` without what browsers, terminals and mail programs add unseen."""
    return _SPACES.sub(" ", _INVISIBLE.sub("", _unix_lines(text)))


def parse_report(text: str) -> Report:
    """The report in a file whose first line may be `# title`, or in a mailing list's copy of it."""
    check_size(len(text))
    text = clean(text).lstrip("\n")
    if subject := _MAIL_SUBJECT.search(text, 0, 2000):
        body = text[subject.end() :]
        footer = _MAIL_FOOTER.search(body)
        body = body[: footer.start()] if footer else body
        body = body.rstrip().rstrip("-")
        return Report(title=subject[1].strip(), body=textwrap.dedent(body).strip("\n"))
    first, _, rest = text.partition("\n")
    if re.match(r" {0,3}#[ \t]", first):
        return Report(title=first.strip()[1:].strip(), body=rest.lstrip("\n"))
    return Report(body=text)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:400]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) <= len(head) // 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:] if words.startswith("the ") else words
