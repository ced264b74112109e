"""Makes the article's cover. The cover does not depend on the draft, so editing a sentence buys no picture."""

from pathlib import Path

from rs_factory.articles.values import Art, Topic
from rs_factory.engine.takes import Quote, RemoteJob, Takes
from rs_factory.engine.work import Work
from rs_factory.errors import MaybeCharged, Text
from rs_factory.files import data_uri
from rs_factory.media import cutouts
from rs_factory.media.fal_jobs import FalJobs, Output
from rs_factory.media.images import on_white, open_upright, small_jpeg
from rs_factory.polling import Clock
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.values import MediaFile, Value

_REMEDY = Text("Change the topic or the first photo", "กรุณาแก้หัวข้อหรือเปลี่ยนรูปแรก")
COVER = Output("image", Text("the cover", "ภาพปก"), redo="art", remedy=_REMEDY)
_SIZE = (1600, 900)
_STYLE = (
    "An editorial photograph for the top of an article, in natural light. No lettering, logo or watermark."
)
# IPTC's mark for a generated picture, which search engines read.
_GENERATED = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" '
    b'Iptc4xmpExt:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia"/>'
    b"</rdf:RDF></x:xmpmeta>"
)
_LOOK_AT_IT = Text(
    "The cover was made with AI, and is marked so. Check that the product looks right; for another, type art in redo.",
    "ภาพปกสร้างด้วย AI และมีป้ายกำกับแล้ว กรุณาตรวจว่าสินค้าตรงกับของจริง หากต้องการภาพใหม่ ให้พิมพ์ art ในช่องทำใหม่ (redo)",
)
_FREE_COVER_USED = Text(
    "The cover is in the brand's theme, in place of a picture from fal.", "ใช้ภาพปกตามธีมของแบรนด์แทนภาพจาก fal"
)


class BoughtPicture(Value):
    file: MediaFile


def make_art(work: Work, topic: Topic) -> Art:
    """A picture from fal, or a cover in the brand's theme. A preview always has the free one."""
    if work.preview or work.settings.art.provider == "cover":
        return _cover(topic, work.settings, work.scratch)
    try:
        bought = buy_picture(topic, work.settings, work.takes("art"), work, work.scratch)
    except MaybeCharged as error:
        # A cover is not worth a missed slot, or a second charge.
        cover = _cover(topic, work.settings, work.scratch)
        return cover.replace(notes=(_FREE_COVER_USED, error.text, *cover.notes))
    alt = Text("AI-generated illustration: {}", "ภาพประกอบที่สร้างด้วย AI: {}")[topic.language].format(
        topic.subject
    )
    return Art(
        file=_labelled_as_ai(bought, work.scratch / "cover.jpg"),
        alt=alt,
        generated=True,
        notes=(_LOOK_AT_IT,),
    )


def buy_picture(topic: Topic, settings: Settings, takes: Takes, clock: Clock, scratch: Path) -> Path:
    art, photo = settings.art, next(iter(_photos(topic)), None)

    def submit(_: Quote) -> RemoteJob:
        prompt = f"{_STYLE} The article's subject, which is not to be written in the picture: {topic.subject}"
        arguments: dict[str, object] = {
            "aspect_ratio": "16:9",
            "resolution": "1K",
            "output_format": "jpeg",
            "num_images": 1,
        }
        if photo:
            prompt += "\nShow this photo's product in a fitting setting. Keep its shape, colours and details exactly."
            arguments["image_urls"] = [data_uri(small_jpeg(photo, 1280), "image/jpeg")]
        endpoint = art.photo_endpoint if photo else art.text_endpoint
        return FalJobs(settings, clock, COVER).submit(
            endpoint, {"prompt": prompt} | arguments | art.arguments
        )

    def collect(job: RemoteJob) -> BoughtPicture:
        return BoughtPicture(file=FalJobs(settings, clock, COVER).collect(job, scratch))

    quote = Quote("fal", art.usd_per_picture, {"subject": topic.subject, "photo": photo})
    return takes.reuse_or_order([quote], BoughtPicture, submit, collect)[0].file


def _photos(topic: Topic) -> list[Path]:
    return [item.photo for item in topic.items if item.photo] or list(topic.photos)


def _cover(topic: Topic, settings: Settings, scratch: Path) -> Art:
    from rs_factory.design.cover import draw_cover
    from rs_factory.design.theme import choose_theme

    brand, photos = find_brand(settings, topic.brand.key), _photos(topic)
    theme, notes = choose_theme(brand.path, brand.file.theme)
    if len(photos) == 1 and settings.cutouts.provider != "off":
        photos = [cutouts.cut_out(photos[0], scratch / "cutout.png") or photos[0]]
    words, file = " ".join(topic.title.split()) or topic.subject, scratch / "cover.jpg"
    draw_cover(theme, topic.brand, words, topic.language, _SIZE, photos).save(file, quality=88)
    return Art(file=file, alt=words, notes=notes)


def _labelled_as_ai(bought: Path, file: Path) -> Path:
    """Label a picture as AI-made, in its metadata and visibly, since WordPress drops the metadata from copies."""
    from PIL import ImageDraw, ImageFont

    picture = on_white(open_upright(bought, longest_side=max(_SIZE)))
    canvas, size = ImageDraw.Draw(picture, "RGBA"), max(picture.width // 55, 8)
    font, corner = ImageFont.load_default(size), (picture.width - size, picture.height - size)
    left, top, right, bottom = canvas.textbbox(corner, "AI image", font, "rs")
    canvas.rounded_rectangle(
        (left - size / 2, top - size / 3, right + size / 2, bottom + size / 3), size / 3, "#000000A0"
    )
    canvas.text(corner, "AI image", "white", font, "rs")
    picture.save(file, quality=90, xmp=_GENERATED)
    return file
