"""Gives a file a public address, for the services that fetch it instead of taking an upload."""

from dataclasses import dataclass
from pathlib import Path

from rs_factory.errors import PauseError, Text
from rs_factory.files import sha256_of, write_whole
from rs_factory.services.http import Vendor
from rs_factory.services.uploading import UploadClient
from rs_factory.services.wordpress import Site
from rs_factory.settings import Settings, posting


def no_address(network: str, media: Text) -> Text:
    return Text(
        f"{network} needs a public address for {media.en}. In brand.toml, add [post.wordpress], "
        "or both public_folder and public_url under [post].",
        f"{network} ต้องใช้ลิงก์สาธารณะของ{media.th} กรุณาเพิ่ม [post.wordpress] ใน brand.toml "
        "หรือใส่ทั้ง public_folder และ public_url ใต้ [post]",
    )


@dataclass(frozen=True)
class PublicFiles:
    """Publishes files in the brand's public folder, or else in the brand's WordPress media library."""

    settings: Settings
    sections: posting.Posting

    @property
    def is_set_up(self) -> bool:
        own = [self._folder.public_folder, self._folder.public_url]
        return all(own) if any(own) else self.sections.wordpress is not None

    def address_of(self, file: Path, title: str, alt: str = "") -> str:
        if self.sections.wordpress and not self._folder.public_url:
            url = Site(self.settings, self.sections.wordpress).media(file, title, alt).source_url
        else:
            url = f"{self._folder.public_url}/{self._copy(file)}"
        # LINE does not look, and would broadcast a video that nobody can play.
        timeout = (self.sections.line or posting.Account()).timeout_seconds
        if not UploadClient(Vendor(url), self.settings, timeout).serves(url):
            raise PauseError(
                f"The file cannot be fetched from {url}. Check that the folder is public there.",
                f"เปิดไฟล์ที่ {url} ไม่ได้ กรุณาตรวจว่าโฟลเดอร์นั้นเปิดเป็นสาธารณะ",
            )
        return url

    @property
    def _folder(self) -> posting.PublicFolder:
        line = self.sections.line
        return line if line and (line.public_folder or line.public_url) else self.sections

    def _copy(self, file: Path) -> str:
        folder = self.settings.home / Path(self._folder.public_folder).expanduser()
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
