import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from exactbound import InputError, System, convert, load
from tests.readers.reference import matrix, numeral, numerals

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_numbers_are_exact(read):
    system = read(f'{{"A": [[0.1, "-3/7", 1{"0" * 5000}]], "b": [1e-400], "U": 0.2}}')
    assert matrix(system) == [[Fraction(1, 10), Fraction(-3, 7), 10**5000]]
    assert (system.b[0] * 10**400, system.step_bound * 5) == (1, 1)


def test_a_bare_list_is_the_matrix(read):
    assert read("[[1, 2], [3, 4]]") == System([[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"A": [[1]], "B": [1]}', "unknown key 'B'"),
        ('{"A": [[1]], "A": [[2]]}', "'A' is given twice"),
        ('{"b": [1]}', '"A" is missing'),
        ('{"A": [[1, true]]}', "row 1 of A, entry 2: expected a number, not true or false"),
        ('{"A": [[1]], "b": [null]}', "b, entry 1: expected a number, not null"),
        ('{"A": [[NaN]]}', "NaN or infinite"),
        ('{"A": [["1,5"]]}', "'1,5' is not a number"),
        ('{"A": [[1e999999999]]}', "exponent past the limit"),
        ('{"A": [[1], [1, 2]]}', "row 2 of A has 2 entries"),
        ('{"A": [12, 34]}', "row 1 of A must be a list"),
        ('{"A": [[1]], "relations": ["!="]}', "relation 1 is '!='"),
        ('{"A": [[1]], "row_names": [[]]}', "list of strings"),
        ('{"A": [[1]], "U": -1}', "must not be negative"),
        ('{"A": [[1]],\n}', "line 2, column 1: not valid JSON"),
        ('{"A": ' + "[" * 400 + "]" * 400 + "}", "expected a number, not a list"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("7", "an instance is an object"),
    ],
)
def test_refusals(refusal, text, message):
    assert message in refusal(text, "input.json")


def test_options_of_other_formats_are_refused(refusal):
    assert "--label does not apply to the json format" in refusal('{"A": [[1]]}', label=1)
    assert "mps; not 'lp'" in refusal('{"A": [[1]]}', format="lp")
    with pytest.raises(TypeError, match="lable"):
        load("input.csv", lable=1)


def test_random_systems_read_back_equal(tmp_path):
    chance, path = random.Random(5), tmp_path / "out.json"
    for _ in range(60):
        A = numerals(chance)
        system = System(
            A,
            [numeral(chance) for _ in A],
            relations=chance.choices([">", ">=", "=", "<"], k=len(A)),
            start=[numeral(chance) for _ in A[0]],
            step_bound=chance.choice(["0", "1e-5000", "7/3"]),
            row_names=chance.choices(["", '"', "a\nb", "größe", "1e3"], k=len(A)),
        )
        convert(system, output=path)
        assert load(path) == system


@pytest.mark.parametrize("name", ["diet.mps", "triangle.ine", "inequalities.txt", "xor.libsvm"])
def test_convert_to_standard_output(cli, read, name):
    outcome = cli("convert", EXAMPLES / name)
    assert read(outcome.out) == load(EXAMPLES / name)
    assert "Read" in outcome.err


def test_convert_writes_no_entry_that_it_could_not_read():
    with pytest.raises(InputError, match="row 1: as a fraction"):
        convert(System([["0." + "3" * 60_000]]))


def test_convert_to_a_file(cli, tmp_path):
    path = tmp_path / "xor.json"
    outcome = cli("convert", EXAMPLES / "xor.csv", "--label", "label", "-o", path, "--json")
    assert json.loads(outcome.out) == {"rows": 4, "dimension": 3}
    assert load(path).A == load(EXAMPLES / "xor.json").A
    assert cli("convert", path, "-o", path).status == 2
