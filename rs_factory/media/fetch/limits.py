"""Enforces the limit on a file's size, wherever the file comes from."""

from rs_factory.errors import RowError, Text
from rs_factory.settings import sections


def check_size(size: int, label: Text, limits: sections.Fetch) -> None:
    if size > limits.max_megabytes * 1_000_000:
        raise RowError.to_mend(
            f"{label.en} is larger than the limit of {limits.max_megabytes:g} MB (fetch.max_megabytes). "
            "Use a smaller file",
            f"{label.th} มีขนาดเกิน {limits.max_megabytes:g} MB (fetch.max_megabytes) กรุณาใช้ไฟล์ที่เล็กลง",
        )
