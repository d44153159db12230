from functools import partial

import pytest

from tests.checker.building import judge


@pytest.fixture
def holds(tmp_path):
    return partial(judge, tmp_path)
