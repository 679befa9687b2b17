from functools import partial

import pytest

from tests.ui.support import App


@pytest.fixture
def app(tmp_path):
    return partial(App, tmp_path)
