"""Asks Claude for one answer that fits a schema, and translates Anthropic's errors."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import anthropic
import httpx2
from anthropic.types import ImageBlockParam, Message, ModelInfo, TextBlockParam
from pydantic import BaseModel

from rs_factory.errors import FactoryError, PauseError, Text
from rs_factory.services.answers import ModelAnswer, blames_the_model, wrong_model
from rs_factory.services.http import Vendor
from rs_factory.settings import Settings

ANTHROPIC = Vendor(
    "Anthropic",
    "ANTHROPIC_API_KEY",
    Text(
        "Add credit, or raise its spending limit, in the Claude Console.",
        "กรุณาเติมเครดิตหรือเพิ่มวงเงินใน Claude Console",
    ),
)
_WORKSPACE = "anthropic-workspace-id"


@dataclass(frozen=True)
class Claude:
    """A client for one model. `setting` is the key in factory.toml that chose the model, which messages name."""

    settings: Settings
    model: str
    setting: str

    def ask(
        self,
        schema: type[BaseModel],
        *,
        system: str,
        message: str,
        max_tokens: int,
        jpeg: bytes | None = None,
    ) -> ModelAnswer:
        content: list[ImageBlockParam | TextBlockParam] = [{"type": "text", "text": message}]
        if jpeg:
            data = base64.b64encode(jpeg).decode()
            content.insert(
                0, {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": data}}
            )
        # Not messages.parse, which raises on a refusal or a cut-off answer before its cost can be read.
        with self._client() as client:
            reply = client.messages.create(
                model=self.model,
                max_tokens=max_tokens,
                system=system,
                messages=[{"role": "user", "content": content}],
                output_config={
                    "effort": "low",
                    "format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)},
                },
            )
        if not (isinstance(reply, Message) and reply.usage and reply.content is not None):
            raise ANTHROPIC.no_answer("the reply was not a message")
        return ModelAnswer(
            text="".join(block.text for block in reply.content if block.type == "text"),
            stop_reason=reply.stop_reason or "",
            explanation=(reply.stop_details and reply.stop_details.explanation) or "",
            input_tokens=reply.usage.input_tokens,
            output_tokens=reply.usage.output_tokens,
        )

    def check(self) -> str:
        with self._client() as client:
            model = client.models.retrieve(self.model)
        if not (isinstance(model, ModelInfo) and model.id):
            raise ANTHROPIC.no_answer("the reply was not a model")
        if model.lifecycle == "retired":
            raise wrong_model(self.model, self.setting, "the model is retired")
        for need in ("structured_outputs", "image_input", "effort"):
            support = getattr(model.capabilities, need, None)
            if support and not support.supported:
                raise wrong_model(self.model, self.setting, f"the model lacks {need}")
        if model.lifecycle == "deprecated":
            when = f"on {model.retires_at:%Y-%m-%d}" if model.retires_at else "soon"
            return f"The key works, but {model.id} retires {when}: change {self.setting} before then."
        return f"The key works, and {model.id} is available."

    @contextmanager
    def _client(self) -> Iterator[anthropic.Anthropic]:
        settings, workspace = self.settings, self.settings.script.workspace_id
        try:
            with anthropic.Anthropic(
                api_key=ANTHROPIC.checked(settings.key("ANTHROPIC_API_KEY")),
                base_url=settings.script.base_url,
                timeout=settings.script.timeout_seconds,
                default_headers={_WORKSPACE: workspace} if workspace else None,
                max_retries=0,
                open_telemetry=False,
            ) as client:
                yield client
        except anthropic.APIStatusError as error:
            raise self._refusal(error) from None
        except (anthropic.APIError, json.JSONDecodeError, UnicodeDecodeError) as error:
            cause = error.__cause__ or error
            if isinstance(cause, httpx2.UnsupportedProtocol):
                raise PauseError(
                    "script.base_url in factory.toml is not a web address. Correct it or remove it.",
                    "script.base_url ใน factory.toml ไม่ใช่ที่อยู่เว็บ กรุณาแก้ไขหรือลบออก",
                ) from None
            raise ANTHROPIC.lost(cause, settings.redact(f"{type(cause).__name__}: {cause}")) from None

    def _refusal(self, error: anthropic.APIStatusError) -> FactoryError:
        status, said = error.status_code, error.api_message or error.message
        detail = self.settings.redact(f"{status}: {said}")[:500]
        if _is_out_of_credit(error, said):
            return ANTHROPIC.no_credit(detail)
        if status in (400, 403, 404) and "workspace" in said.lower():
            return PauseError(
                "Anthropic needs to know which workspace this key works in. Set script.workspace_id in "
                "factory.toml to its id (Claude Console > Settings > Workspaces), or make a key for one workspace.",
                "Anthropic ต้องทราบว่าคีย์นี้ใช้กับ workspace ใด กรุณาใส่รหัส workspace (Claude Console > Settings > "
                "Workspaces) ที่ script.workspace_id ใน factory.toml หรือสร้างคีย์ใหม่สำหรับ workspace เดียว",
                detail=detail,
            )
        if blames_the_model(status, said):
            return wrong_model(self.model, self.setting, detail)
        return ANTHROPIC.refusal(status, detail)


def _is_out_of_credit(error: anthropic.APIStatusError, said: str) -> bool:
    # A rate limit says when to come back; the monthly cap does not.
    capped = error.type == "rate_limit_error" and "retry-after" not in error.response.headers
    worded = error.status_code == 400 and re.search("(?i)credit balance|usage limit|spend limit", said)
    coded = error.type == "billing_error" or (error.error_code or "").endswith("spend_limit_reached")
    return capped or coded or bool(worded)
