import pytest

from rs_factory_tests.videos.render.scenes.plans import Plans


@pytest.fixture(scope="package")
def plans(tmp_path_factory):
    return Plans(tmp_path_factory.mktemp("plans"))
