"""The reference files, how to read each, and its known verdict."""

INFEASIBLE = {
    *("cdd_bug45", "cdd_infeas", "galenet", "woodinfe", "itest2"),
    *("klein1", "box1", "ex72a", "cplex2"),
}
NOT_STRICTLY = {"cdd_allzero", "cdd_origin", "cdd_sampleh5", "lrs_truss2"}

_PENGUINS = {"label": 1, "columns": "3,4,5,6", "drop_incomplete": True}
_CANCER = {"label": 11, "positive": 4, "ignore": "1", "drop_incomplete": True}

# The file, its reading options, and whether it is separable.
TABLES = [
    ("csv/iris.data", {"label": 5, "positive": "Iris-setosa"}, True),
    ("csv/iris.data", {"label": 5, "positive": "Iris-versicolor"}, False),
    (
        "csv/iris.data",
        {"label": 5, "positive": "Iris-virginica", "negative": "Iris-versicolor"},
        False,
    ),
    (
        "csv/iris_r_quoted.csv",
        {"label": 6, "positive": "virginica", "negative": "versicolor"},
        False,
    ),
    ("csv/haberman.csv", {"label": 4, "positive": 1}, False),
    ("csv/banknote_authentication.csv", {"label": 5, "positive": 1}, False),
    ("csv/transfusion.data", {"label": 5, "positive": 1}, False),
    ("csv/sonar.csv", {"label": 61, "positive": "M"}, True),
    ("csv/wdbc.data", {"label": 2, "positive": "M", "ignore": "1"}, True),
    ("csv/breast-cancer-wisconsin.data", _CANCER, False),
    *(("csv/winequality-red.csv", {"label": 12, "positive": n}, False) for n in range(3, 9)),
    ("csv/penguins.csv", {**_PENGUINS, "positive": "Gentoo"}, True),
    ("csv/penguins.csv", {**_PENGUINS, "positive": "Adelie", "negative": "Chinstrap"}, True),
    ("csv/penguins.csv", {**_PENGUINS, "positive": "Adelie"}, False),
    ("csv/penguins.csv", {**_PENGUINS, "positive": "Chinstrap"}, False),
    ("libsvm/heart_scale", {"positive": 1}, False),
    ("libsvm/agaricus.txt.test", {"positive": 1}, True),
    ("libsvm/svmlight_classification.txt", {"positive": 1, "negative": 2}, False),
]


def cases(folder):
    """Each (path, reading options, feasible) under the folder of real files."""
    for path in sorted([*folder.glob("ine/*"), *folder.glob("mps/*")]):
        yield path, {}, path.stem not in INFEASIBLE
    for name, options, separable in TABLES:
        yield folder / name, options, separable
