"""Saves the report as a Google Doc: one a day, in the "reports" folder under the shop's Drive folder."""

import io
from contextlib import suppress

from rs_factory.engine.delivery.drive import ShopFolder
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.errors import NotFound
from rs_factory.polling import Clock, keep_trying
from rs_factory.services.google.drive import DOC, File, UploadContent
from rs_factory.settings import Settings

_OURS = {"made_by": "rs-factory"}
_OUTAGE_SECONDS = 60


def export(name: str, html: str, settings: Settings, key_values: KeyValues, clock: Clock) -> str:
    """Create or update the Doc, and return its link once Drive shows it."""
    content = UploadContent(io.BytesIO(html.encode()), "text/html")
    return keep_trying(
        lambda: _save(ShopFolder(settings, key_values, clock), name, content),
        seconds=_OUTAGE_SECONDS,
        clock=clock,
        longest_pause=20,
    )


def _save(drive: ShopFolder, name: str, content: UploadContent) -> str:
    folder = drive.subfolder("reports")

    def ours() -> list[File]:
        named = drive.files.children(folder, name=name, mimeType=DOC)
        return [file for file in named if file.app_properties == _OURS]

    def find_or_create() -> str:
        fields = {"name": name, "mimeType": DOC, "appProperties": _OURS}
        return (ours() or [drive.files.create(folder, fields, content)])[0].id

    # Drive cannot reserve an id for a Doc, so the callback that should only choose an id creates the Doc too.
    doc = drive.ensure(f"report/{name}", find_or_create, create=lambda _: None)
    drive.files.rewrite(doc, content)
    # Without a reserved id, a race or a crash can create the Doc twice.
    for duplicate in ours():
        if duplicate.id != doc.id:
            with suppress(NotFound):
                drive.files.remove(duplicate)
    return doc.web_view_link
