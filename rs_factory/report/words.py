"""The report's own words, in both languages."""

from rs_factory.errors import Language, Text
from rs_factory.posting.schedule.status_cell import StatusWord
from rs_factory.report.comparing import LEAST_DAYS, LEAST_VIDEOS, LEAST_VIEWS
from rs_factory.report.customers import DAYS, LEAST_CUSTOMERS

WORDS = {
    "title": Text("Video report", "รายงานวิดีโอ"),
    "title_of_several": Text("Daily report", "รายงานประจำวัน"),
    "gallery": Text("Gallery and calendar", "ผลงานและปฏิทินโพสต์"),
    "doc": Text("Open in Google Docs", "เปิดใน Google เอกสาร"),
    "no_doc": Text("The Google Doc could not be updated", "อัปเดตรายงานใน Google เอกสารไม่สำเร็จ"),
    "paused": Text("Work is paused", "ระบบหยุดทำงานชั่วคราว"),
    "finished": Text("Finished {noun}s", "{noun}ที่เสร็จแล้ว"),
    "none_finished": Text("No {noun} was finished on this day.", "วันนี้ไม่มี{noun}ที่ทำเสร็จ"),
    "open": Text("Open the full {noun}", "เปิด{noun}ฉบับเต็ม"),
    "previews": Text("Waiting for review", "รออนุมัติ"),
    "about_previews": Text(
        "These are previews, and not for posting. To finish one, set its row's status to approved.",
        "รายการเหล่านี้เป็นตัวอย่าง ยังไม่ใช่ฉบับสำหรับโพสต์ หากใช้ได้ ให้ตั้งสถานะของแถวนั้นเป็น อนุมัติ",
    ),
    "to_post": Text("To post by hand", "รายการที่ต้องโพสต์เอง"),
    "about_to_post": Text("Made earlier, and due today or tomorrow.", "ทำไว้ก่อนแล้ว และถึงกำหนดโพสต์วันนี้หรือพรุ่งนี้"),
    "replaced": Text("A newer version has been previewed since.", "มีตัวอย่างฉบับใหม่กว่านี้แล้ว"),
    "cancelled": Text("Its row has been cancelled or deleted.", "แถวนี้ถูกยกเลิกหรือลบไปแล้ว"),
    "save": Text("Save the {noun}", "บันทึก{noun}"),
    "save_slide": Text("Save {number}", "บันทึก {number}"),
    "share": Text("Share", "แชร์"),
    "copy": Text("Copy the text", "คัดลอกข้อความ"),
    "copied": Text("Copied", "คัดลอกแล้ว"),
    "text_for": Text("Text for {platforms}", "ข้อความสำหรับ {platforms}"),
    "cell_script": Text("Script", "บทพูด"),
    "cell_post_text": Text("Post text", "ข้อความโพสต์"),
    "cell_title": Text("Title", "ชื่อบทความ"),
    "cell_body": Text("Body", "เนื้อหา"),
    "too_large": Text(
        "This page has no room for the file. It is on the factory's computer: {path}",
        "หน้านี้ใส่ไฟล์เพิ่มไม่ได้แล้ว ไฟล์อยู่ในคอมพิวเตอร์ของร้านที่ {path}",
    ),
    "failures": Text("Failures", "รายการที่ผิดพลาด"),
    "spending": Text("Spending", "ค่าใช้จ่าย"),
    "spent_today": Text("Spent this day", "ใช้ไปวันนี้"),
    "spent_this_month": Text("Spent this month", "ใช้ไปเดือนนี้"),
    "of": Text("of", "จากงบ"),
    "provider": Text("Service", "บริการ"),
    "day": Text("This day", "วันนี้"),
    "month": Text("This month", "เดือนนี้"),
    "total": Text("Total", "รวม"),
    "budget": Text("Budget", "งบประมาณ"),
    "timing": Text("Time per step", "เวลาในแต่ละขั้นตอน"),
    "step": Text("Step", "ขั้นตอน"),
    "runs": Text("Runs", "ครั้ง"),
    "typical": Text("Median", "โดยทั่วไป"),
    "longest": Text("Longest", "นานที่สุด"),
    "queue": Text("The queue", "คิวงาน"),
    "status": Text("Status", "สถานะ"),
    "rows": Text("Rows", "จำนวนแถว"),
    "draft": Text("draft", "ร่าง"),
    "and_more": Text("And {count} more.", "และอีก {count} รายการ"),
    "all": Text("The list ({count})", "ดูรายการ ({count})"),
    # The calendar.
    "calendar": Text("The next two weeks", "ปฏิทินโพสต์สองสัปดาห์"),
    "how_to_plan": Text(
        "To fill a free slot, type next, or a date, in a row's post_at.",
        "หากต้องการใช้รอบที่ว่าง ให้พิมพ์ ถัดไป หรือวันที่ ในช่องเวลาโพสต์ของแถวนั้น",
    ),
    "today": Text("today", "วันนี้"),
    "free": Text("free", "ว่าง"),
    "no_slots": Text("no slot", "ไม่มีรอบโพสต์"),
    "hindered": Text("Not going out yet", "รายการที่ยังโพสต์ไม่ได้"),
    "stale": Text(
        "The sheet could not be read, so its latest changes are missing",
        "อ่านชีตไม่ได้ จึงยังไม่รวมการแก้ไขล่าสุด",
    ),
    # The weekly page.
    "week": Text("Weekly report", "สรุปรายสัปดาห์"),
    "orders_brought": Text(f"Orders, {DAYS} days", f"คำสั่งซื้อใน {DAYS} วัน"),
    "enquiries_brought": Text(f"Enquiries, {DAYS} days", f"ลูกค้าทักใน {DAYS} วัน"),
    "by_product": Text("What brought customers", "สินค้าที่พาลูกค้ามา"),
    "about_by_product": Text(
        f"Orders and enquiries so far, from the posts of the last {DAYS} days.",
        f"คำสั่งซื้อและลูกค้าที่ทักมาถึงตอนนี้ จากโพสต์ใน {DAYS} วันล่าสุด",
    ),
    "by_format": Text("Customers by format", "ลูกค้าตามรูปแบบโพสต์"),
    "about_by_format": Text("Orders and enquiries for an average post.", "คำสั่งซื้อและลูกค้าที่ทักมา เฉลี่ยต่อโพสต์"),
    "too_few_by_product": Text(
        f"Too few to tell: it takes two products, with {LEAST_CUSTOMERS} orders or enquiries between them.",
        f"ข้อมูลยังน้อยเกินจะสรุป ต้องมีสินค้าสองอย่างที่มีคำสั่งซื้อหรือลูกค้าทักรวมกัน {LEAST_CUSTOMERS} ครั้ง",
    ),
    "too_few_by_format": Text(
        f"Too few to tell: it takes two formats with {LEAST_VIDEOS} posts each, "
        f"and {LEAST_CUSTOMERS} orders or enquiries.",
        f"ข้อมูลยังน้อยเกินจะสรุป ต้องมีสองรูปแบบ แบบละ {LEAST_VIDEOS} โพสต์ และมีคำสั่งซื้อหรือลูกค้าทักรวม {LEAST_CUSTOMERS} ครั้ง",
    ),
    "orders": Text("{count} order{s}", "{count} คำสั่งซื้อ"),
    "enquiries": Text("{count} enquir{ies}", "ลูกค้าทัก {count}"),
    "clicks": Text("{count} click{s}", "คลิก {count}"),
    "no_customers": Text(
        "No enquiry or order is counted yet. "
        "When a customer quotes a code from post_code, add one to that row's enquiries.",
        "ยังไม่มีข้อมูลลูกค้าทักหรือคำสั่งซื้อ เมื่อลูกค้าแจ้งรหัสโพสต์ ให้บวกเพิ่มหนึ่งในช่องลูกค้าทักของแถวนั้น",
    ),
    "went_out": Text("Posts that went out", "โพสต์ที่เผยแพร่แล้ว"),
    "reminders": Text("Reminders to post", "เตือนให้โพสต์เอง"),
    "views": Text("Views", "ยอดดู"),
    "spent_in_week": Text("Spent", "ค่าใช้จ่าย"),
    "per_thousand": Text("Cost per 1,000 views", "ต้นทุนต่อ 1,000 วิว"),
    "a_thousand": Text("{usd} per 1,000 views", "{usd} ต่อ 1,000 วิว"),
    "likes": Text("{count} like{s}", "ถูกใจ {count}"),
    "comments": Text("{count} comment{s}", "ความคิดเห็น {count}"),
    "posts": Text("{count} post{s}", "{count} โพสต์"),
    "videos": Text("{count} item{s}", "{count} ชิ้น"),
    "days_out": Text("out for {count} day{s}", "ลงมาแล้ว {count} วัน"),
    "by_day": Text("What went out", "โพสต์ในแต่ละวัน"),
    "with_reminders": Text("Reminders to post by hand are counted too.", "นับรวมรายการที่เตือนให้โพสต์เอง"),
    "made_by_day": Text("What was made", "ผลงานในแต่ละวัน"),
    "nothing_made": Text("Nothing was made in these seven days.", "เจ็ดวันนี้ไม่มีผลงานใหม่"),
    "coming_up": Text("Planned for the next seven days, and why", "แผนโพสต์ 7 วันข้างหน้า และเหตุผล"),
    "due": Text("What was due", "รายการที่ถึงกำหนดโพสต์"),
    "nothing_due": Text("No post was due in these seven days.", "เจ็ดวันนี้ไม่มีรายการที่ถึงกำหนดโพสต์"),
    "no_views": Text(
        "No views are known yet. They come from your social accounts, not from reminders or the website.",
        "ยังไม่มีข้อมูลยอดดู ยอดดูมาจากบัญชีโซเชียลที่ระบบโพสต์ให้ ไม่รวมเว็บไซต์และรายการที่โพสต์เอง",
    ),
    "best": Text("The most viewed", "ยอดดูสูงสุด"),
    "so_far": Text("Views so far, of this week's posts.", "ยอดดูถึงตอนนี้ ของโพสต์ในสัปดาห์นี้"),
    "by_channel": Text("Views by channel", "ยอดดูตามช่องทาง"),
    "by_theme": Text("Views by theme", "ยอดดูตามธีม"),
    "by_hook": Text("Views by opening line", "ยอดดูตามประโยคเปิด"),
    "by_hour": Text("Views by hour of posting", "ยอดดูตามเวลาที่โพสต์"),
    "typical_post": Text(
        "The views of a typical post, over the last four weeks.", "ยอดดูต่อโพสต์โดยทั่วไป ในสี่สัปดาห์ล่าสุด"
    ),
    "leads": Text("Ahead: {name}", "ได้ผลดีกว่า: {name}"),
    "too_close": Text("Too close to tell.", "ผลใกล้เคียงกัน ยังบอกไม่ได้ว่าแบบใดดีกว่า"),
    "too_few": Text(
        f"Too few to tell: it takes two kinds, with {LEAST_VIDEOS} items each.",
        f"ข้อมูลยังน้อยเกินจะสรุป ต้องมีอย่างน้อยสองแบบ แบบละ {LEAST_VIDEOS} ชิ้น",
    ),
    "variants": Text("One product, several versions", "สินค้าเดียวกัน หลายแบบ"),
    "too_few_views": Text(
        f"Too few to tell: each needs {LEAST_DAYS} days on the same channel, and one of them {LEAST_VIEWS} views.",
        f"ข้อมูลยังน้อยเกินจะสรุป ทุกแบบต้องลงช่องทางเดียวกันครบ {LEAST_DAYS} วัน และมีแบบที่ได้ {LEAST_VIEWS} วิวขึ้นไป",
    ),
}


def state_of(word: StatusWord, language: Language, *, by_hand: bool) -> str:
    """Return what the calendar says of a post: post_status's own word, where that can stand alone."""
    if word is StatusWord.PLANNED:
        return (Text("reminder", "จะเตือนให้โพสต์เอง") if by_hand else Text("planned", "รอโพสต์"))[language]
    return (Text("may be posted", "อาจโพสต์ไปแล้ว") if word is StatusWord.UNCLEAR else word.value)[language]


def duration(seconds: float, language: Language) -> str:
    if seconds < 10:
        return Text(f"{seconds:.1f} s", f"{seconds:.1f} วินาที")[language]
    minutes, rest = divmod(round(seconds), 60)
    whole = Text(f"{minutes} min ", f"{minutes} นาที ")[language] if minutes else ""
    return whole + Text(f"{rest} s", f"{rest} วินาที")[language]
