"""Loads onnxruntime for the local voices."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from rs_factory.errors import SetupError


@contextmanager
def loading(setting: str) -> Iterator[None]:
    """Turn the runtime's telemetry off, and explain a model that will not load."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        yield
    except Exception as error:  # the runtime's errors share no other base
        raise SetupError(
            f"The voice that {setting} names cannot be loaded. Get its files again, or name another.",
            f"โหลดเสียงพากย์ที่ตั้งไว้ใน {setting} ไม่ได้ กรุณาดาวน์โหลดไฟล์ใหม่ หรือเลือกเสียงอื่น",
            detail=f"{type(error).__name__}: {error}"[:300],
        ) from error
