"""A third pipeline, as small as one can be: a row with a name becomes a text file, for ten cents."""

from rs_factory.engine.factory import Pipeline
from rs_factory.engine.steps import Step
from rs_factory.engine.takes import Quote
from rs_factory.errors import RowError, Text
from rs_factory.sheet import columns as shared
from rs_factory.sheet.columns import Column, Columns
from rs_factory.sheet.table import Table
from rs_factory.values import DeliveredFile, Links, Value

COLUMNS = Columns(
    (
        shared.ID,
        Column("name", "fact", "ชื่อ"),
        shared.redo(Text("wording", "ถ้อยคำ")),
        shared.STATUS,
        Column("words", "text", "คำ"),
        Column("link", "output", "ลิงก์"),
        shared.FINISHED_AT,
        Column("cost", "output", "ค่าทำป้าย"),
        shared.ERROR_MESSAGE,
        shared.NOTE,
    ),
    usual_tab="Labels",
)


class Cells(Value):
    name: str
    words: str = ""


class Wording(Value):
    text: str


def read_row(work) -> Cells:
    if "name" not in work.assignment.order.cells:
        raise RowError("Type a name.")
    return Cells(**work.assignment.order.cells)


def write(work, label_row: Cells) -> Wording:
    takes = work.takes("wording")
    return takes.reuse_or_buy(
        Quote("printer", 0.1, label_row.name),
        Wording,
        lambda: (Wording(text=f"{label_row.name}, take {takes.number}"), 0.1),
    )


def deliver(work, label_row: Cells, wording: Wording) -> Links:
    (file := work.scratch / "label.txt").write_text(label_row.words or wording.text)
    location = work.deliver(file, role="label", name=label_row.name)
    delivered = DeliveredFile(
        id=work.assignment.lease.row_id, product=label_row.name, brand="", platform="print", **dict(location)
    )
    texts = {} if label_row.words else {"words": wording.text}
    return work.finish(
        [delivered], made_from={"name": label_row.name, "words": file.read_text()}, texts=texts
    )


LABELS = Pipeline(
    name="labels",
    job="row_label",
    partitions="labels",
    noun=Text("label", "ป้าย"),
    namespace="labels.",
    id_prefix="L-",
    columns=COLUMNS,
    table=lambda settings: Table(COLUMNS, "labels", "tab", "labels.csv", "Labels"),
    steps=(
        Step("label_row", Text("Row", "แถว"), read_row),
        Step("wording", Text("Wording", "ถ้อยคำ"), write, redo_words="ถ้อยคำ"),
        Step("label", Text("Label", "ป้าย"), deliver),
    ),
    text_step="wording",
    row_budget="per_video",
    price=lambda *_: 0.1,
)
