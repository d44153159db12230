"""Putting a mistake into the product's source for one test, to show that a check notices."""

import inspect
import textwrap


def rewrite(monkeypatch, function, right, wrong):
    """Give the function the code that it would have with `wrong` in place of `right`."""
    source = textwrap.dedent(inspect.getsource(function))
    assert right in source, f"{function.__name__} no longer says {right}"
    defined = {}
    exec(source.replace(right, wrong), function.__globals__, defined)
    monkeypatch.setattr(function, "__code__", defined[function.__name__].__code__)
