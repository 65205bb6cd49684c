"""Every public name of a released version is still there, and takes the same arguments."""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path


def released():
    for line in (Path(__file__).parent / "released_names.txt").read_text().splitlines():
        module, _, entries = line.partition(": ")
        for entry in entries.split(", "):
            name, _, parameters = entry.partition("(")
            yield module, name, parameters


def test_released_names_still_work():
    broken = []
    for module, name, parameters in released():
        try:
            found = reduce(getattr, name.split("."), import_module(module))
            if parameters:
                positional, _, keywords = parameters.removesuffix(")").partition("*")
                signature = inspect.signature(found)
                signature.bind(*positional.split(), **dict.fromkeys(keywords.split()))
                signature.bind(**dict.fromkeys([*positional.split(), *keywords.split()]))
        except (AttributeError, ImportError, TypeError) as error:
            broken.append(f"{module}.{name}: {error}")
    assert broken == []
