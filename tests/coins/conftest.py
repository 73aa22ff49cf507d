import pytest

from cabinet.coins.simulators import Dg600fSimulator
from tests.coins.rig import Books


@pytest.fixture
def books():
    return Books()


@pytest.fixture
def device():
    with Dg600fSimulator() as simulator:
        yield simulator
