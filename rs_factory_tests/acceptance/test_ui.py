"""The Dagster UI under `rs-factory up`, in a real browser."""

import httpx
import pytest

from rs_factory_tests.harness.browser import open_page
from rs_factory_tests.harness.command import Up, eventually
from rs_factory_tests.harness.history import History


@pytest.mark.timeout(600)
def test_a_product_is_found_by_name_played_and_never_remade_from_outdated_parts(shop):
    shop.use_elevenlabs()
    shop.configure(queue={"poll_seconds": 3})
    shop.add("cup", product="Champion <b>Cup</b>", price="100")
    up, history = Up(shop), History(shop)
    eventually(lambda: shop.row("cup")["status"] == "done")
    shop.type("cup", price="90")
    eventually(lambda: history.check_has_failed("cup", "drive_link", "up_to_date"))

    with open_page() as page:
        page.goto(f"{up.address}/assets/products_overview")
        line = page.get_by_role("listitem").filter(
            has_text="Champion <b>Cup</b> (cup): done, out of date: price"
        )
        page.goto(up.address + line.get_by_role("link").get_attribute("href"))
        page.get_by_text(shop.row("cup")["script"].splitlines()[-1]).first.wait_for()
        page.get_by_text("Champion").first.wait_for()
        eventually(lambda: page.get_by_role("img", name="picture").evaluate("image => image.naturalWidth"))
        assert page.get_by_role("img", name="picture").get_attribute("src").endswith("?small")
        with page.expect_popup() as opened:
            page.get_by_role("link", name="/delivered/cup/9x16").click()
        eventually(lambda: opened.value.locator("video").evaluate("video => video.currentTime"))
        opened.value.close()

        page.goto(f"{up.address}/asset-groups~key:product or key:music or key:video or key:drive_link/")
        page.get_by_role("button", name="Materialize all").click()
        page.get_by_role("button", name="Confirm").click()  # no row has made `pictures` yet
        page.get_by_role("dialog").get_by_role("button", name="All", exact=True).click()
        page.get_by_role("button", name="Launch 1 run").click()
        eventually(lambda: len(history.runs("cup")) == 2)
    eventually(lambda: "no longer agree with the row: script, voiceover" in shop.row("cup")["note"])
    assert (shop.row("cup")["status"], len(shop.elevenlabs.charges)) == ("done", 1)

    for foreign in ({"Host": "shop.example"}, {"Origin": "https://shop.example"}):
        assert httpx.get(f"{up.address}/server_info", headers=foreign).status_code == 403

    shop.type("cup", status="pending")
    eventually(lambda: shop.row("cup")["status"] == "done")
    eventually(lambda: not history.check_has_failed("cup", "drive_link", "up_to_date"))
    before_the_restart = history.ticks()
    up.press_ctrl_c()
    assert up.wait() == 0
    shop.type("cup", price="80")
    cut_off, up = history.ticks(), Up(shop)  # a tick may fail as the daemon stops
    eventually(lambda: history.check_has_failed("cup", "drive_link", "up_to_date"))
    since = {name: endings - cut_off.get(name, set()) for name, endings in history.ticks().items()}
    for ticks in (before_the_restart, since):
        assert ticks.keys() >= {"sheet_sensor", "overview_sensor", "posts_sensor"}
        assert set().union(*ticks.values()) <= {"STARTED", "SKIPPED", "SUCCESS"}

    shop.home.rename(shop.home.with_name("renamed"))
    assert up.wait() == 2
    eventually(lambda: not up.family(), seconds=20)
    assert up.output.endswith("was renamed or removed, so the factory has stopped.\n")
    assert not shop.home.exists()
