"""What a language model sends back or refuses, whichever vendor's it is."""

from dataclasses import dataclass

from rs_factory.errors import PauseError


@dataclass(frozen=True)
class ModelAnswer:
    """A model's paid reply, as it came. `text` fits the schema only if `stop_reason` is "end_turn".

    The reasons are in Anthropic's words: "end_turn", "max_tokens", "refusal" and so on.
    """

    text: str
    stop_reason: str
    explanation: str
    input_tokens: int
    output_tokens: int


def blames_the_model(status: int, said: str) -> bool:
    """Tell whether the model is unknown or cannot take our request, which would fail every row alike."""
    return status == 404 or (status == 400 and "not support" in said.lower())


def wrong_model(model: str, setting: str, detail: str) -> PauseError:
    return PauseError(
        f"The model {model} cannot be used. Choose another {setting} in factory.toml.",
        f"ใช้โมเดล {model} ไม่ได้ กรุณาตั้ง {setting} ใน factory.toml เป็นรุ่นปัจจุบัน",
        detail=detail,
    )
