"""Holds the `pictures` step, and the delivery of its slides."""

from itertools import count

from rs_factory.catalogue.products import blaming
from rs_factory.engine.work import Work
from rs_factory.errors import RowError
from rs_factory.sheet.cells import picture_format
from rs_factory.values import DeliveredFile
from rs_factory.videos.ingredients import with_cutouts_and_subjects
from rs_factory.videos.values import Footage, Logo, Pictures, Script, Shot, VideoProduct

# A carousel has no room for more of one product's photos.
_MOST_PHOTOS = 8
_MOST_ON_A_POSTER = 6


def make_pictures(work: Work, product: VideoProduct, script: Script, logo: Logo) -> Pictures:
    """A carousel's slides or a poster, drawn from the row's own photos and measured by the layout gate."""
    # This brings in OpenCV, which the other steps should not wait for.
    from rs_factory.videos.pictures.drawing import draw_pictures

    photos = with_cutouts_and_subjects(work, product, photos_of(product))
    turn = work.takes("pictures").number - 1 + product.variant
    return draw_pictures(work.settings, product, script, photos, logo, turn, work.scratch)


def photos_of(product: VideoProduct) -> Footage:
    """Return the photos that a picture row shows, or raise RowError if it cannot show every product."""
    most = _MOST_PHOTOS if picture_format(product.facts) == "carousel" else 1
    if most == 1 and len(product.items) > _MOST_ON_A_POSTER:
        raise RowError(
            f"A poster holds {_MOST_ON_A_POSTER} products. Name fewer in made_from, or type carousel in format, "
            "then set the status to pending.",
            f"โปสเตอร์ใส่สินค้าได้ {_MOST_ON_A_POSTER} ชิ้น กรุณาลดจำนวนแถวใน made_from หรือพิมพ์ carousel ในช่องรูปแบบ "
            "แล้วตั้งสถานะเป็น รอทำ",
        )
    shots = [Shot(file=photo, kind="still") for photo in product.photos[: 1 if product.items else most]]
    for index, item in enumerate(product.items):
        with blaming(item.id):
            if not item.photo:
                raise _no_photo()
        shots.append(Shot(file=item.photo, kind="still", item=index))
    if not shots:
        raise _no_photo()
    return Footage(shots=tuple(shots))


def deliver_slides(work: Work, product: VideoProduct, pictures: Pictures) -> list[DeliveredFile]:
    """Deliver the slides to one folder, and take away any that an earlier, longer carousel left there."""
    version, files = "preview" if work.preview else "slides", list[DeliveredFile]()
    name = f"{product.name[:40].strip()} {product.id}{' preview' * work.preview}"
    for number, slide in enumerate(pictures.slides, 1):
        role, folder = f"{version}/{number if number > 1 else 'cover'}", files[0].folder if files else ""
        delivered = work.deliver(slide.file, role=role, name=f"{name} {number:02}.jpg", folder=folder)
        files.append(product.delivered(delivered, pictures.platforms))
    for number in count(len(files) + 1):
        if not work.withdraw(f"{version}/{number}"):
            break
    return files


def _no_photo() -> RowError:
    return RowError(
        "A carousel or a poster is made from photos, and there is none. Add a photo, then set the status to pending.",
        "ภาพสไลด์และโปสเตอร์ต้องใช้รูปสินค้า แต่ยังไม่มีรูป กรุณาเพิ่มรูป แล้วตั้งสถานะเป็น รอทำ",
    )
