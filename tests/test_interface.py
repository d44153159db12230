"""The Python interface as a whole: its names, its signatures, and how its results print."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
import pytest

import exactbound
from exactbound import StepModel, System, crosscheck, gauge, unsound, witness
from exactbound.checker.rules import RULES
from exactbound.commands.verify import ClaimMethod
from exactbound.runs.walker import iterates
from exactbound.support.keywords import explained

EXAMPLES = Path(__file__).parents[1] / "examples"
ROWS = [[1, 0], [3, 4], [-2, -1]]

FREE_TEXT = {"scheduler", "printed", "variable", "notes"}


def public_functions():
    for module in (exactbound, crosscheck, gauge, witness):
        yield from filter(inspect.isfunction, (getattr(module, name) for name in module.__all__))
    yield from (value for name, value in vars(unsound).items() if name.startswith("unsound_"))
    yield from (iterates, StepModel.of, System)


each_function = pytest.mark.parametrize(
    "function", list(public_functions()), ids=lambda function: function.__name__
)


def keyword_types(function):
    types = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            types |= get_type_hints(*get_args(parameter.annotation))
        else:
            types[name] = parameter.annotation
    return types


def is_vague(annotation):
    alternatives = set(get_args(annotation) or [annotation]) - {type(None)}
    return bool(alternatives & {Any, inspect.Parameter.empty}) or alternatives == {str}


def test_vague_types_are_recognised():
    assert all(map(is_vague, [Any, str, str | None, list[Any], inspect.Parameter.empty]))
    assert not any(map(is_vague, [int | None, str | Path]))


@each_function
def test_every_keyword_is_typed(function):
    types = keyword_types(function)
    assert [name for name in types.keys() - FREE_TEXT if is_vague(types[name])] == []


@each_function
def test_help_explains_every_keyword(function):
    assert keyword_types(function).keys() - explained(inspect.getdoc(function)) == set()


@each_function
def test_a_misspelt_keyword_is_corrected(function):
    for name in [name for name in keyword_types(function) if len(name) > 3][-1:]:
        with pytest.raises(TypeError, match=f"did you mean '{name}'"):
            function(ROWS, **{name + name[-1]: None})


def test_the_type_of_a_method_names_every_rule_of_the_checker():
    assert set(get_args(ClaimMethod)) == set(RULES)


def test_every_name_loads_with_no_import_of_its_own():
    script = "import exactbound as e; print(*(getattr(e, n).__name__ for n in dir(e)))"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"exactbound.gauge", "exactbound.unsound", "CertifyResult", "load"} <= set(names)


def test_type_checkers_see_the_same_names():
    source = inspect.getsource(exactbound)
    assert set(re.findall(r" import (\w+) as \1\n", source)) == set(dir(exactbound))


@pytest.mark.parametrize(
    "call",
    [
        exactbound.certify,
        exactbound.kappa,
        exactbound.feasible,
        exactbound.lemmas,
        lambda rows: exactbound.convert(rows).instance["A"],
        lambda rows: exactbound.run(rows, steps=5),
        lambda rows: exactbound.audit(rows, [[0, 0], [1, 0]]),
        lambda rows: list(gauge.radii(rows).flats),
        lambda rows: witness.find_witness(rows, horizon=2),
        lambda rows: witness.replay(rows, StepModel.of(rows), []),
        lambda rows: next(iterates(rows)),
        unsound.unsound_theorem_6_1,
    ],
)
def test_a_list_or_an_array_serves_as_a_system(call):
    def found(rows):
        result = call(rows)
        return result.to_json() if isinstance(result, exactbound.Result) else repr(result)

    assert found(ROWS) == found(np.array(ROWS)) == found(System(ROWS))


CALLS = {
    "certify": (["xor.json"], {"output": "new.json"}),
    "kappa": (["xor.json"], {}),
    "feasible": (["overlap.csv"], {"label": "class"}),
    "run": (["xor.json"], {"steps": 20}),
    "audit": (["xor.json", "xor-trace.csv"], {}),
    "lemmas": (["plane.json"], {}),
    "explain": (["line.json"], {"output": "new.tex"}),
    "verify": (["certificate.json"], {"against": "xor.json"}),
    "errata": ([], {}),
    "convert": (["diet.mps"], {"output": "new.json"}),
}


@pytest.mark.parametrize("command", exactbound.COMMANDS)
def test_a_result_prints_as_its_command_does(command, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    exactbound.convert([[1], [-1]], output="line.json")
    exactbound.feasible("xor.json", output="certificate.json")
    arguments, keywords = CALLS[command]
    result = getattr(exactbound, command)(*arguments, **keywords)
    outcome = cli(command, *arguments, *(f"--{name}={value}" for name, value in keywords.items()))
    assert type(result) is getattr(exactbound, f"{command.title()}Result")
    assert (outcome.status, outcome.out) == (result.status, f"{result}\n")
