"""The configuration page, held to the code."""

import re
from typing import get_args

from pydantic import BaseModel

from bot.configuration import Configuration, parse_configuration
from bot.settings import Settings, variable_of
from tests.support.service import ROOT

PAGE = (ROOT / "docs" / "configuration.md").read_text()
DOCUMENTED = {
    name
    for cell in re.findall(r"^\| (`.*?) \|", PAGE, re.M)
    for name in re.findall(r"`(.*?)`", cell)
}


def keys(section, prefix=""):
    for name, field in section.model_fields.items():
        yield prefix + name
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from keys(kind, f"{name}.")


def test_the_page_has_every_key_and_variable_and_no_other():
    variables = {*map(variable_of, Settings.model_fields), "WEB_CONCURRENCY"}
    assert {*keys(Configuration), *variables} == DOCUMENTED


def test_its_example_is_valid():
    [example] = re.findall(r"```yaml\n(.*?)```", PAGE, re.S)
    assert parse_configuration(example.encode()).package == "mxnet"
