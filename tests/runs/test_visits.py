from collections import Counter

import numpy as np
import pytest

from exactbound import InputError, System, run
from exactbound.runs.orders import shuffled
from exactbound.runs.visits import read_visits


@pytest.mark.parametrize(
    "text",
    [
        "3\n1\n2\n",
        "3 1 2",
        "row\r\n3\r\n1\r\n2\r\n",
        '"x"\n3\n1\n2\n',
        "\ufeff[3, 1, 2]",
        "# the first pass\n3,1;2\n",
        "3.000e+00\n1.000e+00\n2.000e+00\n",
    ],
)
def test_visits_as_people_save_them(tmp_path, text):
    (path := tmp_path / "visits.txt").write_bytes(text.encode())
    assert list(read_visits(path, 3)) == [2, 0, 1]


def test_visits_in_an_array(tmp_path):
    np.save(path := tmp_path / "visits.npy", passes := np.array([[2, 1], [1, 2]]))
    assert list(read_visits(path, 2)) == list(read_visits(passes, 2)) == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n0\n", "line 2 .*: there is no row 0"),
        ("1 4", "'4' is not a row number from 1 to 3"),
        ("1.5", "not a row number"),
        ("epoch,row\n1,2\n", "line 1 must hold only row numbers: 'epoch'"),
        ("1\n#N/A\n2\n", "line 2"),
        ('1\n""\n2\n', "line 2: a cell is empty"),
        ("1,,2", "a cell is empty"),
        ("[1 2 ... 3]", "not a number"),
        ("row\n", "no row number"),
    ],
)
def test_bad_visits_are_refused_with_their_place(tmp_path, text, message):
    (path := tmp_path / "visits.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_visits(path, 3)


def test_a_run_follows_its_visits_to_their_end(cli, instance_file, tmp_path):
    (path := tmp_path / "visits.txt").write_text("2 2 2 3 2")
    system = instance_file([[1, 0], [0, 1], [0, -1]], b=[0, 1, 0])
    result = cli("run", system, "--visits", path, "--json").json
    assert (result["steps"], result["x"]) == (4, ["0", "2"])


def test_a_batch_is_so_many_visits_in_a_row():
    result = run(System([[2, 0], [0, 4]], [9, 9]), visits=[1, 1, 1, 2, 2], batch=2)
    assert (result.steps, result.x) == (3, (3, 6))


def test_shuffles_are_even():
    tally = Counter(tuple(shuffled(5, number, 3)) for number in range(3000))
    assert len(tally) == 6
    assert all(420 < count < 580 for count in tally.values())
