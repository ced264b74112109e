"""Calls Google Cloud Text-to-Speech with an API key, and translates its errors."""

import re

import httpx
from pydantic import AliasPath, Base64Bytes, BaseModel, Field, ValidationError

from rs_factory.errors import FactoryError, NotFound, PauseError
from rs_factory.services.http import Client, Rejected, Vendor
from rs_factory.settings import Settings

GOOGLE_TTS = Vendor("Google Text-to-Speech", "GOOGLE_TTS_API_KEY")


class NoSuchVoice(Rejected):
    """Google has no voice of that name."""


class _Audio(BaseModel):
    content: Base64Bytes = Field(alias="audioContent")


class _Voice(BaseModel):
    name: str


class _Failure(BaseModel):
    message: str = Field(validation_alias=AliasPath("error", "message"))
    details: list[dict[str, object]] = Field([], validation_alias=AliasPath("error", "details"))


class TextToSpeech(Client):
    def __init__(self, settings: Settings) -> None:
        super().__init__(
            GOOGLE_TTS,
            settings.redact,
            base_url=settings.voice.base_url,
            timeout=settings.voice.timeout_seconds,
            headers={"X-Goog-Api-Key": GOOGLE_TTS.checked(settings.key("GOOGLE_TTS_API_KEY"))},
        )

    def voices(self) -> set[str]:
        """Return the names of Google's voices. The call is free."""
        return {voice.name for voice in self.fetch(list[_Voice], "/v1/voices", at="voices")}

    def speak(self, text: str, voice: str, rate: int) -> bytes:
        """Return the text spoken as a 16-bit mono WAV file. A voice's name starts with its locale."""
        body = {
            "input": {"text": text},
            "voice": {"languageCode": voice[:5], "name": voice},
            "audioConfig": {"audioEncoding": "LINEAR16", "sampleRateHertz": rate},
        }
        return self.fetch(_Audio, "/v1/text:synthesize", "POST", json=body).content

    def error_text(self, reply: httpx.Response) -> str:
        try:
            failure = _Failure.model_validate_json(reply.content)
        except ValidationError:
            return reply.text
        return " ".join(
            [*(str(each["reason"]) for each in failure.details if "reason" in each), failure.message]
        )

    def refusal(self, reply: httpx.Response) -> FactoryError:
        said, detail = self.error_text(reply), self.detail(reply)
        if re.search("BILLING_DISABLED|SERVICE_DISABLED", said):
            return PauseError(
                "Google Text-to-Speech is not switched on. In the Google Cloud console, enable billing and the "
                "Cloud Text-to-Speech API for the key's project.",
                "ยังไม่ได้เปิดใช้ Google Text-to-Speech กรุณาเปิดการเรียกเก็บเงินและเปิดใช้ Cloud Text-to-Speech API "
                "ในโปรเจกต์ของคีย์นี้ที่ Google Cloud console",
                detail=detail,
            )
        # A wrong or expired key is a 400, as a wrong request is.
        if re.search("API_KEY_|API key", said):
            return GOOGLE_TTS.bad_key(detail)
        if reply.status_code == 400 and re.search("(?i)voice.*(?:does not exist|not found|model name)", said):
            return NoSuchVoice("Google has no such voice.", "Google ไม่มีเสียงชื่อนี้", detail=detail)
        if isinstance(error := super().refusal(reply), NotFound):
            return PauseError(
                "voice.base_url in factory.toml is not Google Text-to-Speech. Correct it or remove it.",
                "voice.base_url ใน factory.toml ไม่ใช่ที่อยู่ของ Google Text-to-Speech กรุณาแก้ไขหรือลบออก",
                detail=detail,
            )
        return error
