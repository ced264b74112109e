import pytest

from rs_factory_tests.truth.posting_shop import PostingShop


@pytest.fixture
def shop(tmp_path):
    with PostingShop(tmp_path / "shop") as shop:
        yield shop
