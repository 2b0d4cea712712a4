import pytest

from tests.builds import Builds


@pytest.fixture
def built(shop):
    """The built shop course, driven in this process."""
    return Builds(shop.root)
