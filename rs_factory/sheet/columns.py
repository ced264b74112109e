"""The types with which a pipeline describes its table, and the columns that every table has."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from rs_factory.errors import Text

# A fact is what a result is made from, so changing one makes it out of date. A text is written by the
# factory and may be edited by people. An output is the factory's alone. The rest control the row.
Role = Literal["fact", "text", "output", "control"]


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    # Other headers that mean this column. The first is the Thai one that the factory writes.
    headers: str
    # Where display text has a link behind it, the link is the value.
    holds_links: bool = False
    # People type a dash or n/a for "nothing here".
    dash_is_blank: bool = False
    longest: int = 10_000
    # The words of a dropdown.
    choices: Text | None = None
    # A shop may keep a column of its own under this name, so neither its header nor its cells may be an error.
    lenient: bool = False
    # An output that a sheet gets only once there is something to write in it.
    on_demand: bool = False
    # For one that people fill: a sheet gets it when the factory adds this other column.
    comes_with: str = ""


# The factory writes over its own columns, so they answer to no name that a shop is likely to use for
# something else: หมายเหตุ, ต้นทุน, sku and link stay the shop's.
ID = Column("id", "control", "รหัส ไอดี product_id row_id")
STATUS = Column("status", "control", "สถานะ")
CREATED_AT = Column(
    "created_at", "control", "วันที่สร้าง วันที่ วันที่เพิ่ม สร้างเมื่อ created date date_added date_created"
)
BRAND = Column("brand", "fact", "แบรนด์ ยี่ห้อ brand_name", dash_is_blank=True)
LANGUAGE = Column("language", "fact", "ภาษา lang", choices=Text("th en", "th en"))
PHOTOS = Column(
    "photos",
    "fact",
    "รูปภาพ รูป ภาพ รูปสินค้า ภาพสินค้า ลิงก์รูป photo image images picture pictures image_url "
    "image_link photo_url photo_link product_image",
    holds_links=True,
    dash_is_blank=True,
)
# Not ทำจาก, which is where a Thai shop names the material.
MADE_FROM = Column("made_from", "fact", "สร้างจากแถว แถวต้นฉบับ", dash_is_blank=True, lenient=True)
# The guard reads these as they are now. A sale changes the stock, and must not make a video out of date.
LISTING = tuple(
    Column(name, "fact", headers, holds_links=name == "product_url", dash_is_blank=True, lenient=True)
    for name, headers in (
        ("stock", "สต็อก สต๊อก สต็อค สต๊อค คงเหลือ จำนวนคงเหลือ in_stock stock_status"),
        ("product_url", "ลิงก์สินค้า ลิงค์สินค้า product_link product_page"),
        ("category", "หมวดหมู่ หมวดหมู่สินค้า หมวดสินค้า ประเภทสินค้า product_category"),
    )
)
LISTING_NAMES = frozenset(column.name for column in LISTING)
POST_CODE = Column("post_code", "output", "รหัสโพสต์", longest=20, lenient=True, on_demand=True)
# Outputs that the ledger also holds. So they give way to a shop's own formula, or its own kind of field.
FOR_SHOW = frozenset(("post_code", "post_views", "post_orders"))
FINISHED_AT = Column("finished_at", "output", "เสร็จเมื่อ completed_at")
ERROR_MESSAGE = Column("error_message", "output", "ข้อผิดพลาด ข้อความผิดพลาด error")
NOTE = Column("note", "output", "หมายเหตุจากระบบ")


def redo(choices: Text) -> Column:
    return Column("redo", "control", "ทำใหม่ remake", choices=choices)


@dataclass(frozen=True, eq=False)
class Columns:
    """A table's columns. The first fact names the row, the first text is approved, and the first output is the link."""

    all: tuple[Column, ...]
    usual_tab: str
    # The columns that the office uses most, which a new sheet puts first.
    on_screen: tuple[str, ...] = ()
    # The headers of the table that lists delivered files, if there is one.
    published: Mapping[str, str] = field(default_factory=dict)

    def having(self, role: Role) -> tuple[str, ...]:
        return tuple(column.name for column in self.all if column.role == role)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.all)

    @cached_property
    def facts(self) -> tuple[str, ...]:
        return self.having("fact")

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return self.having("text")

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return self.having("output")

    @property
    def title(self) -> str:
        return self.facts[0]

    @property
    def link(self) -> str:
        return self.outputs[0]

    @property
    def added(self) -> tuple[str, ...]:
        """The columns that the factory adds to a sheet that lacks them."""
        return ("id", *self.texts, *(name for name in self.outputs if name in self.usual))

    @cached_property
    def usual(self) -> tuple[str, ...]:
        """The columns of a new sheet."""
        return tuple(column.name for column in self.all if not column.on_demand)

    def facts_of(self, cells: Mapping[str, str]) -> dict[str, str]:
        return {name: cells[name] for name in self.facts if name in cells}
