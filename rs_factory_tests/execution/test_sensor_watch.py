import math

from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteInstigatorOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.scheduler.instigation import (
    InstigatorState,
    InstigatorStatus,
    InstigatorType,
    TickData,
    TickStatus,
)
from dagster._utils.error import SerializableErrorInfo

from rs_factory.cli.up import SensorWatch
from rs_factory_tests.harness.history import History
from rs_factory_tests.support import KEYS


def test_each_spell_of_a_failing_sensor_is_one_alert_even_across_a_restart(quick_shop):
    factory, instance, clock = quick_shop.works.factory, History(quick_shop).instance, quick_shop.clock
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("here"), "repository")
    origin, kind = RemoteInstigatorOrigin(repository, "overview_sensor"), InstigatorType.SENSOR
    state = instance.add_instigator_state(InstigatorState(origin, kind, InstigatorStatus.RUNNING))
    error = SerializableErrorInfo(f"It broke on {KEYS['FAL_KEY']}.", [], "Error")

    def alerts_after(watch, ticks, *, excused=False):
        for fails in (tick == "x" for tick in ticks):
            clock.sleep(30)
            status = TickStatus.FAILURE if fails else TickStatus.SKIPPED
            told = {"error": error if fails else None, "selector_id": state.selector_id}
            instance.create_tick(
                TickData(origin.get_id(), "overview_sensor", kind, status, clock.now(), **told)
            )
            watch.look(excused=excused)
        return [event.message for event in factory.ledger.events.between(0, math.inf)]

    watch = SensorWatch(factory, instance)
    assert (
        alerts_after(watch, "xx.xx.")
        == alerts_after(watch, "xxxx", excused=True)
        == alerts_after(watch, "x.")
        == []
    )
    (alert,) = alerts_after(watch, "xxxxx")
    assert alert.endswith("overview_sensor: It broke on ***.")
    restarted = SensorWatch(factory, instance)
    assert (len(alerts_after(restarted, "xxx.xxx")), len(alerts_after(restarted, "...xxx"))) == (1, 2)
