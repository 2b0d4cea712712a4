import shutil

import pytest

from tests.courses import Course, shop_course


@pytest.fixture
def course(tmp_path):
    """A course folder with nothing in it but `dodo.py`."""
    return Course.create(tmp_path / "course")


@pytest.fixture(scope="session")
def built_shop(tmp_path_factory):
    """The shop course, approved and built once. Only read it."""
    built = shop_course(Course.create(tmp_path_factory.mktemp("built") / "course"))
    built.packcore("approve", "shop")
    built.doit()
    return built


@pytest.fixture
def shop(built_shop, tmp_path):
    """A copy of the built shop course, depot and all."""
    return Course(shutil.copytree(built_shop.root, tmp_path / "shop-course"))
