import pytest

from cabinet.view.stage import Stage


@pytest.fixture
def stage():
    return Stage()
