"""Fetches what a row's `photos` and `brand` cells name."""

from pathlib import Path

from rs_factory.engine.ledger import Ledger
from rs_factory.engine.steps import Watch
from rs_factory.errors import Language, RowError, Text
from rs_factory.files import read_text
from rs_factory.media.fetch import Fetcher, local_files
from rs_factory.media.fetch.names import Kind
from rs_factory.media.images import check_image
from rs_factory.polling import SystemClock
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder
from rs_factory.sheet import Allowance, cells
from rs_factory.sheet.table import ATTACHMENT_SCHEME
from rs_factory.values import Brand

MAX_PHOTOS = 40
MAX_KNOWLEDGE_CHARACTERS = 100_000
_KNOWLEDGE = Text("The brand's knowledge", "ข้อมูลแบรนด์")
_PUBLIC = Text("The brand's public text", "ข้อมูลสาธารณะของแบรนด์")
PHOTOS = Watch(
    Text("a photo", "รูปภาพ"),
    "photos",
    lambda settings, cell: local_files(settings, cells.references(cell), "image"),
)


def cell_fetcher(settings: Settings) -> Fetcher:
    """Return a fetcher that also reads the files that are attached in Airtable."""

    def attached(reference: str, label: Text, into: Path, kind: Kind) -> Path | None:
        if not reference.startswith(ATTACHMENT_SCHEME):
            return None
        from rs_factory.sheet.airtable.attachments import fetch_attachment

        allowance = Allowance(settings, Ledger.open(settings.ledger_url).key_values, SystemClock())
        return fetch_attachment(settings, allowance, reference, label, into, kind)

    return Fetcher(settings, attached)


def fetch_photos(settings: Settings, cell: str, scratch: Path) -> tuple[Path, ...]:
    photos: list[Path] = []
    fetcher = cell_fetcher(settings)
    for reference in cells.references(cell):
        for photo in fetcher.fetch(reference, _photo_label(len(photos) + 1), scratch, kind="image"):
            if len(photos) == MAX_PHOTOS:
                raise RowError.to_mend(
                    f"There are more than {MAX_PHOTOS} photos. Keep the best",
                    f"มีรูปมากกว่า {MAX_PHOTOS} รูป กรุณาเลือกเฉพาะรูปที่ดีที่สุด",
                )
            photos.append(photo)
            check_image(photo, _photo_label(len(photos)))
    return tuple(photos)


def _photo_label(number: int) -> Text:
    return Text(f"Photo {number}", f"รูปที่ {number}")


def fetch_brand(settings: Settings, folder: BrandFolder, language: Language, scratch: Path) -> Brand:
    """Read the brand in one language, with its private knowledge and its public text."""
    knowledge = _fetch_page(settings, folder, folder.knowledge, _KNOWLEDGE, scratch)
    return folder.in_language(
        language, knowledge, _fetch_page(settings, folder, folder.public, _PUBLIC, scratch)
    )


def local_public_text(settings: Settings, folder: BrandFolder) -> str | None:
    """Read the brand's public text where it lies. Return None if it is behind a link, or cannot be read."""
    if not folder.public:
        return ""
    files = local_files(settings, [folder.public], "text", folder.path)
    try:
        return _joined(files, _PUBLIC) if files else None
    except (RowError, OSError):
        return None


def _fetch_page(settings: Settings, folder: BrandFolder, reference: str, label: Text, scratch: Path) -> str:
    if not reference:
        return ""
    return _joined(Fetcher(settings).fetch(reference, label, scratch, kind="text", base=folder.path), label)


def _joined(files: list[Path], label: Text) -> str:
    # No character takes more than four bytes, so a huge file is refused unread.
    is_huge = any(file.stat().st_size > 4 * (MAX_KNOWLEDGE_CHARACTERS + 1) for file in files)
    if is_huge or len(text := "\n\n".join(map(_text_of, files))) > MAX_KNOWLEDGE_CHARACTERS:
        raise RowError.to_mend(
            f"{label.en} is over {MAX_KNOWLEDGE_CHARACTERS:,} characters. Shorten it",
            f"{label.th}ยาวเกิน {MAX_KNOWLEDGE_CHARACTERS:,} ตัวอักษร กรุณาย่อให้สั้นลง",
        )
    return "\n".join(text.splitlines())


def _text_of(file: Path) -> str:
    try:
        return read_text(file)
    except UnicodeDecodeError as error:
        raise RowError.to_mend(
            f"The brand's {file.name} cannot be read. Save it as UTF-8 text",
            f"อ่านไฟล์ {file.name} ของแบรนด์ไม่ได้ กรุณาบันทึกเป็นข้อความ UTF-8",
            detail=str(error),
        ) from None
