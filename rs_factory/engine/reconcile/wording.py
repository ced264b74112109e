"""The messages that the reconciler writes in the sheet."""

from collections.abc import Iterable

from rs_factory.errors import Text

SHARED_ID = Text(
    "Another row has the same id, so neither can run. Give each its own id, or clear the id to be given one.",
    "มีแถวอื่นใช้รหัสเดียวกัน จึงยังทำทั้งสองแถวไม่ได้ กรุณาใส่รหัสไม่ให้ซ้ำกัน หรือลบรหัสออกเพื่อให้ระบบตั้งให้",
)
UNCHANGED_COPY = Text(
    "Another row has the same id, so neither can run. Change the name in the copy, or clear the copy's id.",
    "มีแถวอื่นใช้รหัสเดียวกัน จึงยังทำทั้งสองแถวไม่ได้ กรุณาเปลี่ยนชื่อในแถวที่คัดลอกมา หรือลบรหัสของแถวนั้น",
)
UNUSABLE_ID = Text(
    "This id cannot be used. Use up to 64 English letters, digits, - and _, or clear the id to be given one, "
    "then set the status to pending.",
    "ใช้รหัสนี้ไม่ได้ รหัสต้องเป็นตัวอักษรอังกฤษ ตัวเลข - หรือ _ ไม่เกิน 64 ตัว หรือลบรหัสออกเพื่อให้ระบบตั้งให้ แล้วตั้งสถานะเป็น รอทำ",
)
RUN_CANCELLED = Text(
    "The run was cancelled in Dagster. Set the status to pending to go on from where it stopped.",
    "งานนี้ถูกยกเลิกใน Dagster ตั้งสถานะเป็น รอทำ เพื่อทำต่อจากจุดเดิม",
)
REMAKE_CANCELLED = Text("It was cancelled.", "งานถูกยกเลิก")
KEEPS_DYING = Text(
    "The worker died each time that it tried this row. Check its files, and the machine's memory, "
    "then set the status to pending.",
    "โปรแกรมหยุดทำงานทุกครั้งที่ทำแถวนี้ กรุณาตรวจสอบไฟล์ของแถวนี้ และหน่วยความจำของเครื่อง แล้วตั้งสถานะเป็น รอทำ",
)
WORKER_DIED = Text("The worker died.", "โปรแกรมหยุดทำงานกลางคัน")
TRY_LATER = Text(
    "It was tried several times. Set the status to pending to try again; what was already made is reused.",
    "ระบบลองหลายครั้งแล้ว ตั้งสถานะเป็น รอทำ เพื่อลองใหม่ ส่วนที่ทำเสร็จแล้วจะถูกนำมาใช้ซ้ำ",
)
NOT_A_COUNT = Text(
    "enquiries was not counted. Type how many customers quoted this row's code, such as 3.",
    "ไม่ได้นับช่องลูกค้าทัก (enquiries) กรุณาใส่จำนวนลูกค้าที่แจ้งรหัสโพสต์ของแถวนี้เป็นตัวเลข เช่น 3",
)
WAITS_FOR_ITS_DAY = Text(
    "It will be made three days before its post, at that day's prices.",
    "ระบบจะทำแถวนี้ 3 วันก่อนโพสต์ โดยใช้ราคาของวันนั้น",
)
REDO_WAITS = Text(
    "Set the status to pending to start the redo.", "ตั้งสถานะเป็น รอทำ เพื่อเริ่มทำใหม่ตามที่ระบุในช่องทำใหม่"
)
REDO_CAME_BACK = Text(
    "An older copy of the sheet brought back a redo that was already taken, so it was not bought again. "
    "For another take, close and reopen the sheet, then type it again.",
    "ชีตฉบับเก่านำคำสั่งทำใหม่ที่ระบบรับไปแล้วกลับมา ระบบจึงไม่ซื้อซ้ำ หากต้องการทำใหม่อีกครั้ง ให้ปิดแล้วเปิดชีตใหม่ แล้วพิมพ์อีกครั้ง",
)
LEFT_PROCESSING = Text(
    "This row said processing, but nothing was making it. Set the status to pending to make its {}.",
    "แถวนี้มีสถานะ กำลังทำ แต่ระบบไม่ได้ทำแถวนี้อยู่ ตั้งสถานะเป็น รอทำ เพื่อสร้าง{}",
)
OUT_OF_DATE = Text(
    "Something has changed ({what}), so the {noun} is out of date. "
    "Set the status to pending to make it again.",
    "ข้อมูลเปลี่ยนไป ({what}) {noun}จึงไม่ตรงกับข้อมูลล่าสุด ตั้งสถานะเป็น รอทำ เพื่อทำใหม่",
)
NOT_REMADE_UNASKED = Text("It could not be remade by itself. {}", "ระบบทำใหม่ให้เองไม่ได้ {}")
MEND_THEN_ASK = Text("{} Then set the status to pending.", "{} แล้วตั้งสถานะเป็น รอทำ")
AND_MORE = Text("And {} more. See the sheet.", "และอีก {} รายการ ดูได้ในชีต")
WAITING_FOR = Text("Waiting for {}, which this row is made from.", "รอแถว {} ซึ่งเป็นต้นแบบของแถวนี้ให้เสร็จก่อน")
NOT_REMADE = Text(
    "A remake from Dagster did not finish, so the {noun} is as it was. {reason}",
    "การทำใหม่จาก Dagster ไม่สำเร็จ {noun}จึงยังเป็นฉบับเดิม {reason}",
)
UNKNOWN_STATUS = Text(
    '"{word:.40}" is not a status. Type pending to make the {noun}, or draft if it is not ready.',
    'ไม่รู้จักสถานะ "{word:.40}" พิมพ์ รอทำ เพื่อสร้าง{noun} หรือพิมพ์ ร่าง หากยังไม่พร้อม',
)
PAUSED = Text(
    "The factory is paused, and will go on by itself once this is mended: {}",
    "ระบบหยุดชั่วคราว และจะทำต่อเองเมื่อแก้ไขเรื่องนี้แล้ว: {}",
)
AT_STEP = Text("It stopped at the step {}.", "หยุดที่ขั้นตอน {}")
NOT_DELIVERED = Text(
    "A run from Dagster made only {names}, so no {noun} was delivered from it. "
    "Set the status to pending to finish. What the run made is reused.",
    "งานจาก Dagster ทำเฉพาะ {names} จึงยังไม่มี{noun}ฉบับใหม่ ตั้งสถานะเป็น รอทำ เพื่อทำต่อให้เสร็จ โดยระบบจะใช้ส่วนที่ทำไว้แล้ว",
)
PARTIAL_RUN_FAILED = Text("A run of some steps failed: {}", "การทำงานบางขั้นตอนไม่สำเร็จ: {}")
CELL_IS_TAKEN = Text(
    "This row's {column} is {ours}. To see it there, empty that cell, or rename the column if it is your own.",
    "ค่า {column} ของแถวนี้คือ {ours} หากต้องการให้แสดงในช่องนั้น กรุณาลบค่าในช่อง หรือเปลี่ยนชื่อคอลัมน์หากเป็นของร้านเอง",
)


def unknown_redo(steps: Iterable[str]) -> Text:
    *others, last = steps
    listed = ", ".join(others)
    return Text(
        f"The redo cell is not understood. Type {listed and listed + ' or '}{last}.",
        f"ไม่เข้าใจคำในช่องทำใหม่ กรุณาพิมพ์ {listed and listed + ' หรือ '}{last}",
    )
