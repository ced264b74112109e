import bisect
import random

import pytest


@pytest.fixture
def request_times(office):
    """The times of requests that come after the given pauses, each from a pass of its own."""

    def times(pauses):
        for pause in pauses:
            office.clock.sleep(pause)
            office.factory.wait_for_quota()
            yield office.clock.now()

    return lambda pauses: list(times(pauses))


@pytest.mark.parametrize("limit", [8, 11, 60])
def test_no_minute_holds_more_requests_than_the_limit(office, request_times, limit):
    office.configure(sheet={"requests_per_minute": limit})
    pauses = random.Random(limit).choices([0, 0.3, 20, 200], weights=[90, 8, 1, 1], k=300)
    times = request_times(pauses)
    busiest = max(bisect.bisect_right(times, time + 60) - index for index, time in enumerate(times))
    assert 0.85 * limit <= busiest <= limit


def test_a_pass_after_a_quiet_spell_does_not_wait(office, request_times):
    began = office.clock.now()
    assert request_times([0] * 12) == pytest.approx([began] * 12, abs=0.001)


def test_a_clock_that_is_set_back_does_not_stop_the_factory(office, request_times):
    before, after = request_times([0, -7 * 3600])
    assert after - (before - 7 * 3600) <= 60
