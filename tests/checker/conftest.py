import pytest

from tests.checker import building


@pytest.fixture
def holds():
    return building.holds
