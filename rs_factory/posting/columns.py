"""The columns of a table whose rows can be posted. docs/reference/posting.md explains each."""

from rs_factory.sheet.columns import Column

POST_AT = Column("post_at", "control", "เวลาโพสต์ โพสต์เมื่อ", lenient=True)
PLANNED_FOR = Column("planned_for", "control", "เหตุผลของแผน", lenient=True, on_demand=True)
POST_STATUS = Column("post_status", "output", "สถานะการโพสต์", lenient=True, on_demand=True)
POST_ORDERS = Column("post_orders", "output", "ออเดอร์จากโพสต์", lenient=True, on_demand=True)
ENQUIRIES = Column(
    "enquiries",
    "control",
    "ลูกค้าทัก จำนวนลูกค้าทัก inquiries",
    dash_is_blank=True,
    lenient=True,
    on_demand=True,
    comes_with="post_status",
)
POST_VIEWS = Column("post_views", "output", "ยอดดูโพสต์", lenient=True, on_demand=True)
