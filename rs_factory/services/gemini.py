"""Asks Gemini for one answer that fits a schema, and translates Google's errors."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import httpx2
from google import genai
from google.genai import errors, types
from pydantic import BaseModel, ValidationError

from rs_factory.errors import FactoryError, PauseError, Text
from rs_factory.services.answers import ModelAnswer, blames_the_model, wrong_model
from rs_factory.services.http import Vendor
from rs_factory.settings import Settings

GEMINI = Vendor(
    "Gemini", "GEMINI_API_KEY", Text("Add credit in Google AI Studio.", "กรุณาเติมเครดิตใน Google AI Studio")
)
_STOP_REASONS = {"STOP": "end_turn", "MAX_TOKENS": "max_tokens"} | dict.fromkeys(
    ("SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII"), "refusal"
)


@dataclass(frozen=True)
class Gemini:
    settings: Settings
    model: str

    def ask(self, schema: type[BaseModel], *, system: str, message: str, max_tokens: int) -> ModelAnswer:
        config = types.GenerateContentConfig(
            system_instruction=system,
            max_output_tokens=max_tokens,
            response_mime_type="application/json",
            response_json_schema=schema.model_json_schema(),
            thinking_config=types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW),
            # Either of these features would buy further requests.
            automatic_continuation=False,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        with self._client() as client:
            reply = client.models.generate_content(model=self.model, contents=message, config=config)
        blocked = reply.prompt_feedback and reply.prompt_feedback.block_reason
        finished = reply.candidates[0].finish_reason if reply.candidates else None
        if not (reason := blocked or finished):
            raise GEMINI.no_answer("the reply was not an answer")
        usage = reply.usage_metadata or types.GenerateContentResponseUsageMetadata()
        return ModelAnswer(
            text=reply.text or "",
            stop_reason="refusal" if blocked else _STOP_REASONS.get(reason.value, reason.value),
            explanation=reason.value,
            input_tokens=usage.prompt_token_count or 0,
            output_tokens=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
        )

    def check(self) -> str:
        with self._client() as client:
            if not client.models.get(model=self.model).name:
                raise GEMINI.no_answer("the reply was not a model")
        return f"The key works, and {self.model} is available."

    @contextmanager
    def _client(self) -> Iterator[genai.Client]:
        settings = self.settings
        options = types.HttpOptions(
            base_url=settings.draft.base_url,
            timeout=round(settings.draft.timeout_seconds * 1000),
            retry_options=types.HttpRetryOptions(attempts=1),
            client_args={"follow_redirects": False},
        )
        key = GEMINI.checked(settings.key("GEMINI_API_KEY"))
        try:
            # With a key and without Vertex, the SDK looks for no Google Cloud credentials.
            with genai.Client(api_key=key, vertexai=False, http_options=options) as client:
                yield client
        except errors.APIError as error:
            raise self._refusal(error) from None
        except (
            httpx.HTTPError,
            httpx2.HTTPError,
            json.JSONDecodeError,
            errors.UnknownApiResponseError,
            ValidationError,
        ) as error:
            raise GEMINI.lost(error, settings.redact(f"{type(error).__name__}: {error}")[:500]) from None

    def _refusal(self, error: errors.APIError) -> FactoryError:
        status, said = error.code, str(error.message or error.status)
        detail = self.settings.redact(f"{status}: {said}")[:500]
        if status == 400 and re.search("(?i)api.key", said):
            return GEMINI.bad_key(detail)
        if status == 429 and re.search("(?i)per.?day|daily", str(error.details)):
            return PauseError(
                "Today's Gemini quota is spent. Wait for tomorrow, or raise it in Google AI Studio.",
                "โควตา Gemini ของวันนี้หมดแล้ว กรุณารอพรุ่งนี้ หรือเพิ่มโควตาใน Google AI Studio",
                detail=detail,
            )
        if blames_the_model(status, said):
            return wrong_model(self.model, "draft.model", detail)
        return GEMINI.refusal(status, detail)
