"""Tells WordPress's own refusals from those of a host or a firewall, and says what to do about each."""

from typing import Any

import httpx

from rs_factory.errors import Text

# WordPress's own codes for a user who lacks a right. Plugins that close the API use others.
NO_RIGHT = frozenset(
    f"rest_{code}"
    for code in (
        *("cannot_create", "cannot_publish", "cannot_edit", "cannot_edit_others", "cannot_read"),
        *("cannot_assign_term", "forbidden_context", "user_cannot_view"),
    )
)
# WordPress's codes for a failed sign-in. It may also treat the caller as a visitor, who lacks every right.
WRONG_PASSWORD = frozenset({"incorrect_password", "invalid_username", "invalid_email"})
_VISITOR = frozenset(
    {"rest_not_logged_in", "application_passwords_disabled", "application_passwords_disabled_for_user"}
)
# What each firewall writes in the headers or the body of its refusals.
_FIREWALLS = {
    "imunify360": "Imunify360",
    "sg-captcha": "SiteGround",
    "mod_security": "ModSecurity",
    "modsecurity": "ModSecurity",
    "wordfence": "Wordfence",
    "sucuri website firewall": "Sucuri",
    "itsec_": "Solid Security",
    "cf-mitigated": "Cloudflare",
    "cloudflare ray id": "Cloudflare",
}

BLOCKED = Text(
    "A firewall or security plugin{} is blocking the factory at {}. In its settings, or through the "
    "site's host, allow the REST API for this computer's IP address and the user agent rs-factory.",
    "ไฟร์วอลล์หรือปลั๊กอินความปลอดภัย{} ปิดกั้นระบบอยู่ที่ {} กรุณาตั้งค่า หรือแจ้งผู้ดูแลโฮสต์ "
    "ให้อนุญาต REST API สำหรับ IP ของเครื่องนี้ และ user agent ชื่อ rs-factory",
)
PASSWORDS_ARE_OFF = Text(
    "Application passwords are switched off on the site. In Wordfence, untick Disable WordPress application "
    "passwords, under Firewall > Brute Force Protection. Other security plugins have a like setting, and "
    "WordPress needs HTTPS for them.",
    "เว็บไซต์ปิดการใช้รหัสผ่านแอปพลิเคชันอยู่ หากใช้ Wordfence ให้เอาเครื่องหมายออกจาก Disable WordPress "
    "application passwords ในเมนู Firewall > Brute Force Protection ปลั๊กอินความปลอดภัยอื่นก็มีการตั้งค่าคล้ายกัน "
    "และเว็บไซต์ต้องใช้ HTTPS",
)
# It names both causes, since WordPress answers a wrong password and a dropped one alike.
NOT_SIGNED_IN = Text(
    "WordPress did not sign the factory in. Check user in brand.toml, and {} in the factory "
    "folder's .env file. If both are right, the host drops the Authorization header: in WordPress's "
    "Settings > Permalinks, choose any but Plain and save, or ask the host to pass that header on.",
    "เข้าสู่ระบบ WordPress ไม่ได้ กรุณาตรวจ user ใน brand.toml และ {} ในไฟล์ .env ในโฟลเดอร์โรงงาน "
    "หากถูกต้องทั้งคู่ แสดงว่าโฮสต์ตัดเฮดเดอร์ Authorization ทิ้ง ให้ไปที่ ตั้งค่า > ลิงก์ถาวร ใน WordPress "
    "เลือกแบบใดก็ได้ที่ไม่ใช่แบบธรรมดา (Plain) แล้วบันทึก หรือแจ้งผู้ดูแลโฮสต์ให้ส่งต่อเฮดเดอร์นี้",
)
MAY_NOT_PUBLISH = Text(
    "This WordPress user may not publish. Make it an Author or an Editor.",
    "ผู้ใช้ WordPress นี้ไม่มีสิทธิ์เผยแพร่ กรุณาตั้งบทบาทเป็นผู้เขียนหรือบรรณาธิการ",
)
NO_API = Text(
    "WordPress's API does not answer at {}. Check url under [post.wordpress] in "
    "brand.toml, and that no security plugin blocks the REST API.",
    "ไม่พบ API ของ WordPress ที่ {} กรุณาตรวจ url ใต้ [post.wordpress] ใน brand.toml "
    "และตรวจว่าไม่มีปลั๊กอินความปลอดภัยปิดกั้น REST API",
)
FILE_REFUSED = Text(
    "WordPress would not take a file. Ask the site's host to allow larger uploads.",
    "WordPress ไม่รับไฟล์ กรุณาขอให้ผู้ดูแลโฮสต์เพิ่มขนาดไฟล์ที่อัปโหลดได้",
)


def error_in(reply: httpx.Response) -> dict[str, Any]:
    """Read WordPress's error, or a firewall's in the same form. Anything else is empty."""
    try:
        said = reply.json()
    except ValueError:
        return {}
    return said if isinstance(said, dict) and (reply.is_error or said.keys() == {"message"}) else {}


def code_of(reply: httpx.Response) -> str:
    return str(error_in(reply).get("code", ""))


def is_blocked(reply: httpx.Response) -> bool:
    """Return whether something in front of WordPress, or a security plugin in it, turned the request away."""
    status, code = reply.status_code, code_of(reply)
    if status in (401, 403):
        return code not in NO_RIGHT | WRONG_PASSWORD | _VISITOR
    if reply.is_success:  # a challenge for a browser to solve, or a refusal with the status of a success
        return status == 202 or bool(error_in(reply))
    return "cf-mitigated" in reply.headers or (status in (406, 412, 415, 418) and not code)


def firewall_name(reply: httpx.Response) -> str:
    """Name the firewall that a refusal came from, in brackets, or return blank."""
    said = f"{' '.join(reply.headers)} {reply.text[:20_000]}".lower()
    return next((f" ({name})" for sign, name in _FIREWALLS.items() if sign in said), "")
