"""Translates Drive's errors into the factory's."""

import httpx

from rs_factory.errors import FactoryError, NotFound, PassingError, PauseError
from rs_factory.services.google.sign_in import account_name
from rs_factory.services.http import Vendor, is_busy
from rs_factory.settings import Settings

DRIVE = Vendor("Google Drive")


class IdTaken(PassingError):
    """A file was created under this id before, by an earlier try or by a racing run."""


class Forbidden(PauseError):
    """The account may not do this to this file."""


def no_room(settings: Settings, detail: str) -> PauseError:
    if settings.google.service_account:
        return PauseError(
            "Drive has no room for the factory's files. A service account has no storage of its own: "
            "put delivery.drive_folder in a shared drive that has space, "
            "or remove google.service_account and run rs-factory login.",
            "Drive ไม่มีพื้นที่ให้เก็บไฟล์ เพราะบัญชีบริการไม่มีพื้นที่ของตัวเอง "
            "กรุณาใช้โฟลเดอร์ในไดรฟ์ที่แชร์ซึ่งยังมีที่ว่างเป็น delivery.drive_folder "
            "หรือลบค่า google.service_account แล้วรันคำสั่ง rs-factory login",
            detail=detail,
        )
    return PauseError(
        "Google Drive is full. Delete some files and empty the trash, or buy more storage.",
        "พื้นที่ Google Drive เต็ม กรุณาลบไฟล์บางส่วนแล้วล้างถังขยะ หรือซื้อพื้นที่เพิ่ม",
        detail=detail,
    )


def refusal(reply: httpx.Response, settings: Settings) -> FactoryError:
    status, (reason, message) = reply.status_code, reason_and_message(reply)
    detail = f"{status} {reason}: {message}"
    if status == 409 or reason == "fileIdNotUsable":
        return IdTaken("The file is already in Google Drive.", "มีไฟล์นี้ใน Google Drive แล้ว", detail=detail)
    # Drive also says "slow down" with a 403.
    if status < 400 or is_busy(status) or reason.lower().endswith("ratelimitexceeded"):
        return DRIVE.busy(detail)
    if status in (404, 410):
        return NotFound("Google Drive cannot find the file.", "ไม่พบไฟล์ใน Google Drive", detail=detail)
    if reason in ("storageQuotaExceeded", "teamDriveFileLimitExceeded"):
        return no_room(settings, detail)
    if reason == "accessNotConfigured":
        return PauseError(
            "The Google Drive API is switched off. Enable it for the project in the Google Cloud console.",
            "ยังไม่ได้เปิดใช้ Google Drive API กรุณาเปิดใช้ให้โปรเจกต์นี้ใน Google Cloud console",
            detail=detail,
        )
    if status == 403:
        account = account_name(settings)
        return Forbidden(
            f"Google Drive will not let {account} save files. "
            "Give it Editor access to the folder (Content manager in a shared drive).",
            f"Google Drive ไม่อนุญาตให้ {account} บันทึกไฟล์ "
            "กรุณาแชร์โฟลเดอร์ให้บัญชีนี้เป็นเอดิเตอร์ (หรือผู้จัดการเนื้อหา หากเป็นไดรฟ์ที่แชร์)",
            detail=detail,
        )
    return PauseError(
        "Google Drive refused the request. Run rs-factory doctor to check the sign-in and the folder.",
        "Google Drive ปฏิเสธคำขอ กรุณารันคำสั่ง rs-factory doctor เพื่อตรวจการลงชื่อเข้าใช้และโฟลเดอร์",
        detail=detail,
    )


def reason_and_message(reply: httpx.Response) -> tuple[str, str]:
    """Read an error in the form that Drive and YouTube share."""
    try:
        error = reply.json()["error"]
        return str(error["errors"][0]["reason"]), str(error.get("message", reply.reason_phrase))
    except (ValueError, LookupError, TypeError):
        return "", reply.reason_phrase
