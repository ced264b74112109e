import pytest

from rs_factory_tests.articles.days import Days


@pytest.mark.sweep_only
def test_under_faults_and_kills_each_site_gets_its_post_once_and_in_its_slot(quick_shop, wordpress):
    days = Days(quick_shop, wordpress, seed=1, spoiled=0.05, killed=0.6, a_day=1)
    days.live_a_day()
    assert {name: count for name, count in days.count().items() if count} == {}, days.topics.rows()
    assert [len(site.entries()) for site in days.sites.values()] == [1, 1, 1]
    assert len(+days.harm) == 3, days.harm
