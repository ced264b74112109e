import pytest

from rs_factory_tests.posting.month import MUST_BE_ZERO, Month


@pytest.mark.sweep_only
def test_in_ten_troubled_days_nothing_is_posted_twice_lost_or_sent_in_a_burst(office, wordpress):
    figures = Month(office, wordpress, rows=10, seed=1, days=10).run()
    assert {name: figures[name] for name in MUST_BE_ZERO} == dict.fromkeys(MUST_BE_ZERO, 0)
    assert min(figures["posts that went late"], figures["kills"], figures["posts that went out"] // 40) > 0
