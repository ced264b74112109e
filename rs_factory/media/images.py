"""Reads photos and logos as phones and designers save them, and makes them upright and sRGB."""

from __future__ import annotations

import io
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from rs_factory.errors import RowError, Text

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGAPIXELS = 120

# Left to itself Pillow also reads EPS, by running Ghostscript on it.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
# The first bytes of files that people take for pictures. Illustrator's files are PDFs.
_UNSUPPORTED = {
    "PDF": rb"%PDF",
    "EPS": rb"%!PS|\xc5\xd0\xd3\xc6",
    "Photoshop": rb"8BPS",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\0\0\0\x0cjP  ",
    "Camera raw": rb"II\*\0.{4}CR|.{4}ftypcrx |FUJIFILMCCD|IIRO|IIU\0",
    "SVG": rb"(\xef\xbb\xbf)?\s*(?=<)(?!.*<html).*<svg[\s>]",
}
_A_PICTURE = Text("A picture", "รูปภาพ")


def check_image(path: Path, label: Text) -> None:
    """Decode a whole picture, so that a file which is cut off fails now and not in the render."""
    _read(path, 64, label)


def unsupported_format(path: Path) -> str | None:
    """Return the name of a file's format, if that is a known one which cannot be used for a photo."""
    with path.open("rb") as file:
        start = file.read(4096)
    return next((name for name, form in _UNSUPPORTED.items() if re.match(form, start, re.DOTALL)), None)


def open_upright(path: Path, *, longest_side: int) -> Image:
    """Open a picture upright and in sRGB, never enlarged. The mode is RGBA only if some of it is transparent."""
    return _read(path, longest_side, _A_PICTURE)


def padded_jpeg(path: Path, size: tuple[int, int]) -> bytes:
    """Return a JPEG of the whole photo, on a frame filled with a blur of itself."""
    from PIL import Image, ImageFilter, ImageOps

    photo = on_white(open_upright(path, longest_side=max(size)))
    small = ImageOps.fit(photo, (max(size[0] // 8, 1), max(size[1] // 8, 1)))
    frame = small.filter(ImageFilter.GaussianBlur(min(small.size) / 12)).resize(size)
    photo = ImageOps.contain(photo, size, Image.Resampling.LANCZOS)
    frame.paste(photo, ((size[0] - photo.width) // 2, (size[1] - photo.height) // 2))
    return _jpeg(frame)


def inset_jpeg(path: Path, share: float) -> bytes:
    """Shrink a picture to that share of its frame, and fill the margin with the colours of its own edges."""
    import numpy as np
    from PIL import Image, ImageFilter, ImageOps

    whole = on_white(open_upright(path, longest_side=1920))
    left, top = (round(side * (1 - share) / 2) for side in whole.size)
    inner = whole.resize((whole.width - 2 * left, whole.height - 2 * top), Image.Resampling.LANCZOS)
    stretched = Image.fromarray(np.pad(np.asarray(inner), ((top, top), (left, left), (0, 0)), mode="edge"))
    frame, fade = stretched.filter(ImageFilter.GaussianBlur(top / 3)), inner.height // 50
    mask = ImageOps.expand(ImageOps.crop(Image.new("L", inner.size, 255), fade), fade)
    frame.paste(inner, (left, top), mask.filter(ImageFilter.GaussianBlur(fade / 2)))
    return _jpeg(frame)


def small_jpeg(path: Path, longest_side: int) -> bytes:
    return _jpeg(on_white(open_upright(path, longest_side=longest_side)))


def _read(path: Path, longest_side: int, label: Text) -> Image:
    import pi_heif
    from PIL import Image, ImageOps

    pi_heif.register_heif_opener()
    Image.preinit()  # or Pillow imports all its readers to find JPEG's
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if file.width * file.height > MAX_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError(f"{file.width}x{file.height}")
            shrink = min(longest_side / max(file.size), 1)
            size = max(round(file.width * shrink), 1), max(round(file.height * shrink), 1)
            # A JPEG decodes at half size or less for a fraction of the cost, which is worth a few pixels.
            file.draft(None, (max(size[0] * 49 // 50, 1), max(size[1] * 49 // 50, 1)))
            file.load()
            size = min(size, file.size) if shrink < 1 else file.size
            image = _in_eight_bits(file).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
            image.getexif()[0x0112] = file.getexif().get(0x0112, 1)
            return _in_srgb(ImageOps.exif_transpose(image), file.info.get("icc_profile"))
    except Image.DecompressionBombError as error:
        raise RowError.to_mend(
            f"{label.en} has more than {MAX_MEGAPIXELS} megapixels. Save a smaller copy",
            f"{label.th} ใหญ่เกิน {MAX_MEGAPIXELS} ล้านพิกเซล กรุณาย่อรูป",
            detail=str(error),
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if path.is_file() and (kind := unsupported_format(path)):
            raise RowError.to_mend(
                f"{label.en} is in a format that is not supported ({kind}). Save it as JPEG or PNG",
                f"{label.th} เป็นไฟล์ชนิดที่ระบบไม่รองรับ ({kind}) กรุณาบันทึกเป็น JPEG หรือ PNG",
            ) from None
        raise RowError.to_mend(
            f"{label.en} is damaged, or is not a picture. Use a JPEG, PNG, WebP or HEIC file",
            f"{label.th} เสียหาย หรือไม่ใช่ไฟล์รูปภาพ กรุณาใช้ไฟล์ JPEG, PNG, WebP หรือ HEIC",
            detail=str(error).replace(str(path), path.name),
        ) from None


def _in_eight_bits(image: Image) -> Image:
    if image.mode.startswith("I"):
        # A plain conversion clips 16-bit grey to white.
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.mode == "F" and image.getextrema()[1] <= 1:  # type: ignore[operator]  # one band, so a number
        return image.point(lambda value: value * 255).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _in_srgb(image: Image, profile: bytes | None) -> Image:
    from PIL import ImageCms

    mode = "RGBA" if image.mode == "RGBA" and image.getchannel("A").getextrema()[0] != 255 else "RGB"
    if image.mode == "RGBA" and mode == "RGB":
        image = image.convert(mode)
    if profile:
        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if "sRGB" not in ImageCms.getProfileDescription(source):
                srgb = ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, source, srgb, outputMode=mode) or image
        except (ImageCms.PyCMSError, OSError):
            pass  # A broken profile costs a little colour; refusing the photo would cost the video.
    image = image if image.mode == mode else image.convert(mode)
    image.info = {}
    return image


def on_white(image: Image) -> Image:
    from PIL import Image

    if image.mode != "RGBA":
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _jpeg(image: Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()
