"""Defines the columns of the Topics table, which the manual's page on articles explains."""

from rs_factory.errors import Text
from rs_factory.posting.columns import ENQUIRIES, PLANNED_FOR, POST_AT, POST_ORDERS, POST_STATUS
from rs_factory.settings import Settings
from rs_factory.sheet import columns as shared
from rs_factory.sheet.cells import LONGEST_WRITTEN
from rs_factory.sheet.columns import Column, Columns
from rs_factory.sheet.table import Table

COLUMNS = Columns(
    (
        shared.ID,
        Column("topic", "fact", "หัวข้อ หัวข้อบทความ เรื่อง topics subject", longest=200),
        shared.BRAND,
        shared.LANGUAGE,
        Column("keyword", "fact", "คำค้น คำค้นหา คีย์เวิร์ด keywords", dash_is_blank=True, longest=200),
        Column("facts", "fact", "ข้อเท็จจริง ข้อมูล fact", dash_is_blank=True),
        shared.MADE_FROM,
        shared.PHOTOS,
        shared.CREATED_AT,
        POST_AT,
        PLANNED_FOR,
        shared.redo(Text("research draft art post", "ค้นคว้า ร่าง ภาพปก โพสต์")),
        shared.STATUS,
        Column("body", "text", "เนื้อหา เนื้อหาบทความ เนื้อความ", longest=LONGEST_WRITTEN),
        Column("title", "text", "ชื่อบทความ ชื่อเรื่อง headline", longest=200),
        Column("link", "output", "ลิงก์บทความ ลิงค์บทความ article_link", holds_links=True),
        POST_STATUS,
        shared.FINISHED_AT,
        Column("cost", "output", "ค่าทำบทความ"),
        shared.ERROR_MESSAGE,
        shared.NOTE,
        shared.POST_CODE,
        ENQUIRIES,
        POST_ORDERS,
    ),
    usual_tab="Topics",
    on_screen=("topic", "status", "facts", "made_from", "title", "link", "note"),
)


def topics_table(settings: Settings) -> Table:
    articles = settings.articles
    return Table(COLUMNS, "articles", "topics_tab", articles.source, articles.topics_tab, articles.columns)
