import shutil

import pytest

from tests.builds import Builds
from tests.runner.sites import canary_course, links_of, serving


@pytest.fixture(scope="session")
def built_canaries(tmp_path_factory):
    course = canary_course(Builds.create(tmp_path_factory.mktemp("canaries") / "course"))
    links_of(course)
    return course


@pytest.fixture
def canaries(built_canaries, tmp_path):
    return Builds(shutil.copytree(built_canaries.root, tmp_path / "course"))


@pytest.fixture(scope="session")
def site(built_canaries, tmp_path_factory):
    """One site for the class, shared by the tests that change nothing but homework."""
    course = Builds(shutil.copytree(built_canaries.root, tmp_path_factory.mktemp("site") / "course"))
    with serving(course, "--class") as running:
        yield running


@pytest.fixture(scope="session")
def ann(site):
    return site.visitor("ann")
