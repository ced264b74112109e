import pytest


@pytest.fixture(autouse=True)
def _videos(request):
    """A render asks nobody for anything and costs seconds, so only the tests marked `render` have real ones."""
    if not request.node.get_closest_marker("render"):
        request.getfixturevalue("stock_videos")


@pytest.fixture
def paid_shop(quick_shop):
    quick_shop.use_paid_providers()
    return quick_shop


@pytest.fixture
def kling_shop(quick_shop):
    quick_shop.use_kling()
    return quick_shop
