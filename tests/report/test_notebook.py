"""The tutorial, and what Jupyter shows."""

from pathlib import Path

import pytest
from gmpy2 import mpq

from exactbound import System, certify
from exactbound.gauge import radii
from exactbound.support import typeset
from tests.report.cases import NAMES
from tests.report.test_handout import compiled

TUTORIAL = Path(__file__).parents[2] / "examples" / "tutorial.ipynb"

# A wrong answer and a right one for each exercise.
ANSWERS = [
    ("[0, 0, 0, 0]", "[2, 2, 2, 2]"),
    ("[0, 0, 0]", "[1000, 500, 0]"),
    ("1", "2"),
    ("[[18, 1], [-18, 0]]", '[[2, 1], [-2, 0], [0, "-1/100"]]'),
]


def test_the_tutorial_runs_and_its_exercises_tell_right_from_wrong():
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    notebook = nbformat.read(TUTORIAL, as_version=4)
    exercises = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", ())]
    attempts = [
        nbformat.v4.new_code_cell(cell.source.replace("None", answer, 1))
        for cell, answers in zip(exercises, ANSWERS, strict=True)
        for answer in answers
    ]
    notebook.cells += attempts
    nbclient.NotebookClient(notebook, timeout=300).execute()
    said = [cell.outputs[0].text.split(".")[0] for cell in exercises + attempts]
    assert said == ["Not answered yet"] * 4 + ["Not yet", "Right"] * 4
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.data for output in outputs if output.output_type == "execute_result"]
    assert len(shown) == 8
    assert all("text/latex" in data for data in shown)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (mpq(-3, 7), r"-\frac{3}{7}"),
        ((mpq(1), 2), "(1, 2)"),
        (mpq(10) ** 5000 / 3, r"[3.33333 \times 10^{4999}, 3.33334 \times 10^{4999}]"),
        ("a>=b é", r"\text{a}{>}\text{=b é}"),
        (r"$\x{", r"\${\backslash}\text{x}\{"),
        (True, r"\text{True}"),
    ],
    ids=range(6),
)
def test_values_are_typeset_faithfully(value, expected):
    assert typeset.latex(value) == expected


def test_a_large_system_is_cut_short():
    shown = System([[1] * 100] * 100)._repr_latex_()
    assert r"\vdots" in shown
    assert len(shown) < 2000


def test_displays_are_valid_latex(tmp_path):
    names = [name.encode("ascii", "ignore").decode() for name in NAMES]
    system = System([[1, "1/2"], [-1, 0], [0, -1], [2, 1]], row_names=names)
    displays = "\n".join(each._repr_latex_() for each in (system, radii(system), certify(system)))
    document = r"\documentclass{article}\usepackage{amsmath}\begin{document}%s\end{document}"
    assert "<script" not in displays
    assert compiled(document % displays, tmp_path).exists()
