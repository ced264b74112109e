import pytest

from rs_factory.engine.ledger.assignments import Order
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.sources import MOST_SOURCES, SourceRows, check_sources
from rs_factory.errors import RowError


def order_for(cell, **rows):
    records = {row_id: Record(facts=facts) for row_id, facts in rows.items()}
    records["gone"] = Record(facts={"name": "Old"}, gone_since=1)
    return Order(cells={}, sources=SourceRows(records, same_table=True).of("me", cell))


@pytest.mark.parametrize("cell", ["b, a", "B a", "b\na", "b และ a", "b and a; b"])
def test_ids_are_found_however_they_are_listed(cell):
    order = order_for(cell, a={"name": "A"}, b={"name": "B"})
    assert list(order.sources.rows.items()) == [("b", {"name": "B"}), ("a", {"name": "A"})]
    assert check_sources(order, needed=True) == ()


def test_a_source_that_is_a_variant_brings_its_own_sources_cells():
    order = order_for("b", a={"name": "A", "price": "1"}, b={"made_from": "a", "price": "2"})
    assert order.sources.rows == {"b": {"name": "A", "price": "2"}}


@pytest.mark.parametrize(("cell", "needed"), [("a, x", False), ("x", True), ("gone", True)])
def test_a_missing_or_deleted_row_is_named(cell, needed):
    with pytest.raises(RowError, match=f'"{cell.split()[-1]}", but no row has that id'):
        check_sources(order_for(cell, a={}), needed=needed)


def test_a_shops_own_column_of_that_name_earns_only_a_note():
    (note,) = check_sources(order_for("crystal glass"), needed=False)
    assert "was not used" in note.en


@pytest.mark.parametrize("cell", ["me", "a"])
def test_a_circle_is_refused(cell):
    order = order_for(cell, me={"made_from": cell}, a={"made_from": "b, c"}, b={"made_from": "me"}, c={})
    with pytest.raises(RowError, match="leads back"):
        check_sources(order, needed=False)


def test_too_many_rows_are_refused():
    rows = {f"r{number}": {} for number in range(MOST_SOURCES + 5)}
    with pytest.raises(RowError, match=f"more than {MOST_SOURCES}"):
        check_sources(order_for(" ".join(rows), **rows), needed=False)
