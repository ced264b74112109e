"""Holds what the destinations that post to a brand's account share, such as public addresses for its files."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Generic, TypeVar

from rs_factory.errors import PauseError, Text
from rs_factory.files import sha256_of, write_whole
from rs_factory.polling import Clock, wait_for
from rs_factory.posting.channels import Channel, Limits
from rs_factory.posting.post import Post
from rs_factory.services.http import UploadClient, Vendor
from rs_factory.services.wordpress import Site
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder
from rs_factory.settings.posting import Account, PublicFolder

A = TypeVar("A", bound=Account)

NO_ADDRESS = Text(
    "{} needs a public address for {}. In brand.toml, add [post.wordpress], "
    "or both public_folder and public_url under [post].",
    "{} ต้องใช้ลิงก์สาธารณะของ{} กรุณาเพิ่ม [post.wordpress] ใน brand.toml "
    "หรือใส่ทั้ง public_folder และ public_url ใต้ [post]",
)
_PROCESSING_SECONDS = 360


@dataclass
class AccountDestination(Generic[A]):
    settings: Settings
    brand: BrandFolder
    section: A
    channel: Channel
    clock: Clock

    @property
    def limits(self) -> Limits:
        return self.channel.limits

    def objections(self, post: Post) -> list[Text]:
        return list(self.limits.objections(self.channel.label, post))

    def _wait_until(self, is_processed: Callable[[], bool]) -> None:
        """Wait for the service to process an upload. Overdue asks for `prepare` to be called again."""
        wait_for(
            lambda: is_processed() or None, seconds=_PROCESSING_SECONDS, clock=self.clock, longest_pause=20
        )

    def _day_of(self, moment: float) -> date:
        return self.settings.local(moment).date()

    @property
    def _has_public_address(self) -> bool:
        own = [self._folder.public_folder, self._folder.public_url]
        return all(own) if any(own) else self.brand.file.post.wordpress is not None

    def _address_of(self, file: Path, title: str, alt: str = "") -> str:
        """Publish a file in the brand's public folder, or else in its WordPress media library."""
        sections = self.brand.file.post
        if sections.wordpress and not self._folder.public_url:
            url = Site(self.settings, sections.wordpress).media(file, title, alt).source_url
        else:
            url = f"{self._folder.public_url}/{self._copy(file)}"
        # LINE does not look, and would broadcast a video that nobody can play.
        timeout = (sections.line or Account()).timeout_seconds
        if not UploadClient(Vendor(url), self.settings, timeout).serves(url):
            raise PauseError(
                f"The file cannot be fetched from {url}. Check that the folder is public there.",
                f"เปิดไฟล์ที่ {url} ไม่ได้ กรุณาตรวจว่าโฟลเดอร์นั้นเปิดเป็นสาธารณะ",
            )
        return url

    @property
    def _folder(self) -> PublicFolder:
        line = self.brand.file.post.line
        return line if line and (line.public_folder or line.public_url) else self.brand.file.post

    def _copy(self, file: Path) -> str:
        folder = self.settings.path(self._folder.public_folder)
        name = sha256_of(file)[:20] + file.suffix.lower()
        try:
            if not (folder / name).exists():
                write_whole(folder / name, file.read_bytes())
        except OSError as error:
            raise PauseError(
                f"Nothing can be saved in {folder}. Check public_folder in brand.toml.",
                f"บันทึกไฟล์ใน {folder} ไม่ได้ กรุณาตรวจ public_folder ใน brand.toml",
                detail=str(error.strerror),
            ) from None
        return name
