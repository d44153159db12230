"""The reference files, against the sizes and verdicts that their sources give."""

import pytest

from exactbound import System, convert, feasible, load

# Rows, dimension, feasible, and feasible with every inequality strict.
INE = {
    "cdd_allzero": (6, 3, True, False),
    "cdd_bug45": (5, 3, False, False),
    "cdd_cross8": (256, 8, True, True),
    "cdd_dodeca": (12, 3, True, True),
    "cdd_ex1": (4, 2, True, True),
    "cdd_infeas": (13, 6, False, False),
    "cdd_kkd18_4": (18, 4, True, True),
    "cdd_origin": (7, 6, True, False),
    "cdd_sampleh1": (3, 3, True, True),
    "cdd_sampleh5": (10, 3, True, False),
    "cdd_sampleh8": (100, 9, True, True),
    "cdd_samplelp2": (4, 4, True, True),
    "cdd_samplelp3": (120, 4, True, True),
    "lrs_cube": (6, 3, True, True),
    "lrs_diamond": (4, 2, True, True),
    "lrs_in1": (34, 4, True, True),
    "lrs_kq20_11": (30, 10, True, True),
    "lrs_mit": (729, 8, True, True),
    "lrs_perm4": (15, 4, True, True),
    "lrs_truss2": (12, 6, True, False),
}

# Constraints, variables, feasible.
MPS = {
    "galenet.mps": (8, 8, False),
    "woodinfe.mps": (35, 89, False),
    "itest2.mps": (9, 4, False),
    "klein1.mps": (54, 54, False),
    "box1.mps": (231, 261, False),
    "ex72a.mps": (197, 215, False),
    "cplex2.mps": (224, 221, False),
    "afiro.mps": (27, 32, True),
    "afiro.mps.gz": (27, 32, True),
    "sc50a.mps": (50, 48, True),
    "adlittle.mps": (56, 97, True),
    "blend.mps": (74, 83, True),
    "boeing2.mps": (166, 143, True),
    "forplan.mps": (161, 421, True),
    "e226.mps": (223, 282, True),
    "exmip1.mps": (5, 8, True),
    "glpk_plan.mps": (7, 7, True),
    "glpk_samp2.mps": (3, 4, True),
    "highs_blending.mps": (2, 2, True),
    "highs_comment.mps": (3, 2, True),
    "highs_dD2e.mps": (0, 2, True),
    "highs_test.mps": (7, 7, True),
    "highs_2894.mps": (15, 5, True),
    "highs_gas11.mps": (459, 862, True),
}

PENGUINS = {"label": "species", "ignore": "island,sex,year", "drop_incomplete": True}
PAIR = {"label": "Species", "positive": "versicolor", "negative": "virginica"}
BREAST = {"label": 11, "ignore": 1, "drop_incomplete": True}

# Options, points, features, separable.
POINTS = [
    ("csv/iris.data", {"label": 5, "positive": "Iris-setosa"}, 150, 4, True),
    ("csv/iris.data", {"label": 5, "positive": "Iris-virginica"}, 150, 4, False),
    ("csv/iris_r_quoted.csv", PAIR, 100, 4, False),
    ("csv/iris_r_quoted.csv", {**PAIR, "columns": "1-5"}, 100, 5, True),
    ("csv/haberman.csv", {"label": 4}, 306, 3, False),
    ("csv/banknote_authentication.csv", {"label": 5}, 1372, 4, False),
    ("csv/transfusion.data", {"label": "target"}, 748, 4, False),
    ("csv/sonar.csv", {"label": 61}, 208, 60, True),
    ("csv/wdbc.data", {"label": 2, "ignore": 1}, 569, 30, True),
    ("csv/breast-cancer-wisconsin.data", BREAST, 683, 9, False),
    ("csv/winequality-red.csv", {"label": "quality", "positive": 8}, 1599, 11, False),
    ("csv/penguins.csv", {**PENGUINS, "positive": "Gentoo"}, 342, 4, True),
    ("csv/penguins.csv", {**PENGUINS, "positive": "Adelie"}, 342, 4, False),
    ("csv/penguins.csv", {**PENGUINS, "positive": "Adelie", "negative": "Chinstrap"}, 219, 4, True),
    ("libsvm/heart_scale", {}, 270, 13, False),
    ("libsvm/agaricus.txt.test", {}, 1611, 126, True),
    ("libsvm/svmlight_classification.txt", {"positive": 1, "negative": 2}, 4, 21, False),
]


def test_every_file_is_listed(shared):
    listed = {*(f"ine/{name}.ine" for name in INE), *(f"mps/{name}" for name in MPS)}
    present = {f"{path.parent.name}/{path.name}" for path in shared.glob("data/*/*")}
    assert present == listed | {name for name, *_ in POINTS}


@pytest.mark.parametrize("name", INE)
def test_ine(shared, name):
    system = load(shared / "data/ine" / f"{name}.ine")
    relations = [relation.replace(">=", ">") for relation in system.relations]
    strict = System(system.A, system.b, relations=relations)
    verdicts = feasible(system).feasible, feasible(strict).feasible
    assert (len(system), system.dimension, *verdicts) == INE[name]


@pytest.mark.parametrize("name", MPS)
def test_mps(shared, read, name):
    system = load(shared / "data/mps" / name)
    from_constraints = int(system.notes[1].split()[1])
    # A range gives two rows, which have their sides in brackets after the one name.
    constraints = {row.rsplit(" (", 1)[0] for row in system.row_names[:from_constraints]}
    assert (len(constraints), system.dimension, feasible(system).feasible) == MPS[name]
    assert read(convert(system).text) == system


@pytest.mark.parametrize(("name", "options", "points", "features", "separable"), POINTS)
def test_points(shared, name, options, points, features, separable):
    system = load(shared / "data" / name, **options)
    assert (len(system), system.dimension) == (points, features + 1)
    assert feasible(system).feasible is separable
