import pytest


@pytest.fixture(scope="package", autouse=True)
def short_searches():
    """The lesson is the same however long its searches and runs are, so these keep them short."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("exactbound.commands.explain.TIGHT_SECONDS", 0.05)
        patch.setattr("exactbound.report.orders.MOST_UPDATES", 500)
        patch.setattr("exactbound.report.orders.PROJECTION_DIGITS", 100)
        yield
