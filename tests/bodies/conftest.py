import pytest

from flipcel import kernels
from flipcel.stage.solids import many


@pytest.fixture(params=["python", "arrays", "compiled"])
def form(request, monkeypatch):
    """Moves even one body in each of the ways that the rule runs."""
    monkeypatch.setattr(many, "FEW", 0 if request.param == "arrays" else many.FEW)
    monkeypatch.setattr(many, "WORTH_COMPILING", 0)
    with kernels.mode("wait" if request.param == "compiled" else "off"):
        yield request.param
