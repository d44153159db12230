import pytest


@pytest.fixture
def no_bound(monkeypatch):
    """Spare the search for a bound where an account is printed."""
    monkeypatch.setattr("exactbound.commands.audit.bound_for", lambda *_, **__: None)
