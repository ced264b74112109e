"""Approval from a phone, through the real command."""

from rs_factory_tests.harness.command import finished


def test_run_sends_a_preview_and_the_next_run_collects_its_tap(shop):
    phone = shop.use_telegram()
    shop.add_brand("example", review=True)
    shop.add("a", format="poster", price="350")
    output = finished(shop, "run")
    assert [kind for kind, *_ in phone.files()] == ["photo"]
    phone.tap("Approve")
    output += finished(shop, "run")
    assert (shop.row("a")["status"], "Approved." in output, "hush" in output) == ("done", True, False)
    kept = (file for file in shop.home.rglob("*") if file.is_file() and file.name != ".env")
    assert [file for file in kept if b"AAhush" in file.read_bytes()] == []
