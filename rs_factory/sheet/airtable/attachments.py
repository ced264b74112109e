"""Downloads Airtable attachments. Their links expire, so a cell holds a lasting name that is looked up here."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel

from rs_factory.errors import RowError, Text
from rs_factory.files import safe_name
from rs_factory.media.fetch.names import Kind, is_of_kind
from rs_factory.media.fetch.web import download
from rs_factory.services.airtable import AirtableRecord
from rs_factory.settings import Settings
from rs_factory.sheet.airtable.allowance import Allowance, KeyValueStore
from rs_factory.sheet.airtable.values import attachments_in
from rs_factory.sheet.table import ATTACHMENT_SCHEME


class _Attachment(BaseModel):
    record: str
    name: str
    link: str


class _Links(BaseModel):
    """One table's attachments, by attachment id."""

    source: str = ""
    attachments: dict[str, _Attachment] = {}


def keep_links(memory: KeyValueStore, source: str, table: str, records: Sequence[AirtableRecord]) -> None:
    memory.put(_key(table), _Links(source=source, attachments=_attachments_of(records)).model_dump_json())


def fetch_attachment(
    settings: Settings, allowance: Allowance, reference: str, label: Text, into: Path, kind: Kind
) -> Path:
    """Download an attachment by the link from the last read, which costs no call. Renew the link if it has expired."""
    table, _, name = reference.removeprefix(ATTACHMENT_SCHEME).partition("/")
    known = _Links.model_validate_json(allowance.memory.get(_key(table)) or "{}")
    if name not in known.attachments:
        raise _gone(label)
    try:
        return _download(settings, known.attachments[name], label, into, kind)
    except RowError as error:
        if not error.detail.startswith("HTTP 4"):
            raise
    renewed = _attachments_of(allowance.api(known.source).record(table, known.attachments[name].record))
    if name not in renewed:
        raise _gone(label)

    def with_renewed(stored: dict[str, str]) -> dict[str, str]:
        links = _Links.model_validate_json(stored[_key(table)])
        links.attachments |= renewed
        return {_key(table): links.model_dump_json()}

    allowance.memory.revise(_key(table), with_renewed)  # for the row's other attachments
    return _download(settings, renewed[name], label, into, kind)


def _key(table: str) -> str:
    return f"airtable/attachments/{table}"


def _attachments_of(records: Sequence[AirtableRecord]) -> dict[str, _Attachment]:
    return {
        each["id"]: _Attachment(record=record.id, name=each.get("filename", ""), link=each["url"])
        for record in records
        for each in attachments_in(list(record.fields.values()))
    }


def _download(settings: Settings, attachment: _Attachment, label: Text, into: Path, kind: Kind) -> Path:
    own_host = urlsplit(settings.airtable.base_url).hostname or ""
    file = download(attachment.link, label, into, kind=kind, limits=settings.fetch, own_host=own_host)
    # The link's last part is its signature, which must not become a name that messages quote.
    name = safe_name(attachment.name)
    return file.rename(file.with_name(name if is_of_kind(name, kind) else f"attachment{file.suffix}"))


def _gone(label: Text) -> RowError:
    return RowError.to_mend(
        f"{label.en} is no longer attached in Airtable. Attach it again",
        f"{label.th} ไม่ได้แนบอยู่ใน Airtable แล้ว กรุณาแนบใหม่",
    )
