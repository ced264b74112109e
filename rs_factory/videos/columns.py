"""Defines the columns of the Products table, which the manual's page on the sheet explains."""

from rs_factory.errors import Text
from rs_factory.posting.columns import ENQUIRIES, PLANNED_FOR, POST_AT, POST_ORDERS, POST_STATUS, POST_VIEWS
from rs_factory.settings import Settings
from rs_factory.sheet import columns as shared
from rs_factory.sheet.columns import Column, Columns
from rs_factory.sheet.table import Table
from rs_factory.values import Platform

_NAME = "สินค้า ชื่อสินค้า ชื่อ ผลิตภัณฑ์ name product_name products item_name product_title"
_PLATFORM = "แพลตฟอร์ม แพลทฟอร์ม ช่องทาง platforms channel channels"
_LINK = "ลิงก์วิดีโอ ลิงค์วิดีโอ ลิงก์ไดรฟ์ drive_url"


def _lenient(name: str, headers: str) -> Column:
    return Column(name, "fact", headers, dash_is_blank=True, lenient=True)


COLUMNS = Columns(
    (
        shared.ID,
        Column("product", "fact", _NAME, longest=500),
        Column(
            "description",
            "fact",
            "รายละเอียด รายละเอียดสินค้า คำอธิบาย desc details product_description",
            dash_is_blank=True,
        ),
        Column(
            "price",
            "fact",
            "ราคา ราคาขาย ราคาสินค้า product_price selling_price",
            dash_is_blank=True,
            longest=500,
        ),
        shared.BRAND,
        Column("platform", "fact", _PLATFORM, choices=Text(" ".join(Platform), " ".join(Platform))),
        shared.LANGUAGE,
        shared.PHOTOS,
        Column("clips", "fact", "คลิป คลิปสินค้า clip", holds_links=True, dash_is_blank=True),
        Column(
            "voice", "fact", "เสียงพากย์ เสียง ไฟล์เสียง voiceover recording", holds_links=True, dash_is_blank=True
        ),
        # Here a dash means no music.
        Column("music", "fact", "เพลง ดนตรี เพลงประกอบ song bgm background_music", holds_links=True),
        Column("footage_prompt", "fact", "คำสั่งภาพ พรอมต์ prompt video_prompt", dash_is_blank=True),
        _lenient("old_price", "ราคาเดิม ราคาก่อนลด original_price compare_at_price"),
        _lenient("offer_ends", "วันหมดโปร โปรถึงวันที่ offer_end sale_ends"),
        *shared.LISTING,
        _lenient("hook", "ประโยคเปิด ฮุก"),
        _lenient("testimonial", "รีวิวลูกค้า รีวิวจากลูกค้า คำชมลูกค้า testimonials customer_review"),
        _lenient("format", "รูปแบบ รูปแบบโพสต์ post_format video_format"),
        _lenient("theme", "ธีม ธีมวิดีโอ"),
        _lenient("video_seconds", "ความยาววิดีโอ ความยาวคลิป video_length"),
        _lenient("product_position", "ตำแหน่งสินค้า ตำแหน่งสินค้าในรูป product_box"),
        shared.MADE_FROM,
        POST_AT,
        PLANNED_FOR,
        shared.CREATED_AT,
        shared.redo(
            Text("script voiceover footage video pictures post", "บทพูด เสียงพากย์ ฟุตเทจ วิดีโอ ภาพสไลด์ โพสต์")
        ),
        shared.STATUS,
        Column("script", "text", "บทพูด สคริปต์ สคริปท์ บท"),
        Column("post_text", "text", "ข้อความโพสต์ แคปชั่น แคปชัน caption"),
        Column("drive_link", "output", _LINK, holds_links=True),
        shared.FINISHED_AT,
        Column("cost", "output", "ค่าทำวิดีโอ"),
        shared.ERROR_MESSAGE,
        shared.NOTE,
        shared.POST_CODE,
        POST_STATUS,
        POST_VIEWS,
        ENQUIRIES,
        POST_ORDERS,
    ),
    usual_tab="Products",
    on_screen=("product", "status", "description", "price", "photos", "platform", "drive_link", "note"),
    published={
        "product": _NAME,
        "brand": shared.BRAND.headers,
        "platform": _PLATFORM,
        "folder": "โฟลเดอร์ folder_name drive_folder",
        "link": f"ลิงก์ ลิงค์ url drive_link video_link video_url {_LINK}",
        "id": shared.ID.headers,
    },
)


def products_table(settings: Settings) -> Table:
    sheet = settings.sheet
    return Table(
        COLUMNS, "sheet", "products_tab", sheet.source, sheet.products_tab, sheet.columns, sheet.published_tab
    )
