"""The factory's errors, sorted by who has to act on them."""

import errno
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

_NO_ROOM_BYTES = 1_000_000

Language = Literal["th", "en"]
LANGUAGES: tuple[Language, ...] = ("en", "th")


@dataclass(frozen=True)
class Text:
    """A message for the person at the sheet, in English and in Thai."""

    en: str
    th: str

    def __getitem__(self, language: Language) -> str:
        return self.th if language == "th" else self.en

    def format(self, *values: object, **named: object) -> "Text":
        """Fill the blanks in both languages. A value that is a Text gives each language its own words."""

        def filled(language: Language) -> str:
            own = {name: _in(language, each) for name, each in named.items()}
            return self[language].format(*(_in(language, each) for each in values), **own)

        return Text(filled("en"), filled("th"))

    def map(self, change: Callable[[str], str]) -> "Text":
        return Text(change(self.en), change(self.th))


def _in(language: Language, value: object) -> object:
    return value[language] if isinstance(value, Text) else value


class FactoryError(Exception):
    """A fault that can be explained: `text` says what to do next, and `detail` holds a tool's own words."""

    def __init__(self, en: str, th: str = "", *, detail: str = "") -> None:
        super().__init__(en)
        self.text = Text(en, th or en)
        self.detail = detail

    @classmethod
    def of(cls, text: Text, detail: str = "") -> Self:
        return cls(text.en, text.th, detail=detail)

    def __str__(self) -> str:
        return self.with_detail().en

    def with_detail(self, most: int | None = None) -> Text:
        """Return the text, followed by at most so many characters of the detail."""
        detail = f" ({self.detail[:most]})" if self.detail else ""
        return Text(self.text.en + detail, self.text.th + detail)


class PassingError(FactoryError):
    """A fault that is likely to clear by itself, so the step is tried again."""


class NoAnswer(PassingError):
    """A request was sent and no usable reply came back. It may have taken effect, and been charged."""


class NotFound(PassingError):
    """A server answered 404. Just after a resource is created, that means "not yet"."""


class RowError(FactoryError):
    """This row cannot be made until a person changes something. Other rows go on."""

    @classmethod
    def to_mend(cls, en: str, th: str, *, detail: str = "") -> Self:
        """Build the error from a text that ends in its remedy, and add how to start the row again."""
        return cls(f"{en}, then set the status to pending.", f"{th} แล้วตั้งสถานะเป็น รอทำ", detail=detail)


class MaybeCharged(RowError):
    """A paid request got no answer. It is sent again only if a person asks."""


class Outdated(RowError):
    """The facts changed while the row was being made. A whole run starts again by itself."""


class PauseError(FactoryError):
    """No row can be made (no credit, a bad key, a spent budget): the queue pauses and rows stay queued."""


class SetupError(PauseError):
    """The settings or the factory folder are wrong, so a command cannot start."""


class LeaseLost(FactoryError):
    """This run no longer holds its row's lease, and must stop without writing anything."""


class JobFailed(Exception):
    """A remote job ended with no result and no charge. `reason` says whether it may be sent again."""

    def __init__(self, reason: FactoryError) -> None:
        super().__init__(str(reason))
        self.reason = reason


class DiskFull(PauseError, PassingError):
    """The disk is full. The queue pauses, and a step that holds a paid result keeps trying to save it."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            "The disk is full. Free some space; `rs-factory clean` removes old takes.",
            "ดิสก์เต็ม กรุณาเพิ่มพื้นที่ว่าง หรือใช้คำสั่ง `rs-factory clean` เพื่อลบไฟล์เก่า",
            detail=detail,
        )


def require_free_space(folder: Path, least_bytes: int) -> None:
    if (free := shutil.disk_usage(folder).free) < least_bytes:
        raise DiskFull(f"only {free / 1e6:.0f} MB are free")


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def explained(folder: Path | None = None) -> Iterator[None]:
    """Raise DiskFull in place of an error that a full disk caused.

    SQLite and Dagster report a full disk in many ways, so any error counts as one when `folder` has no room.
    """
    try:
        yield
    except FactoryError:
        raise
    except Exception as error:
        if is_disk_full(error):
            raise DiskFull(str(error)) from error
        if folder and folder.exists():
            require_free_space(folder, _NO_ROOM_BYTES)
        raise


def unexpected(error: Exception) -> PassingError:
    """Wrap an unforeseen exception in an error that can be shown on the row."""
    return PassingError(
        "Something unexpected went wrong.", "เกิดข้อผิดพลาดที่ไม่คาดคิด", detail=f"{type(error).__name__}: {error}"
    )
