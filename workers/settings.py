"""Gaiya's settings: one typed object, read once from the environment and `.env`, then passed down."""

from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from knowledge.errors import GaiyaError

UNPREFIXED = ("DISCORD_TOKEN", "REDIS_URL")
LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Settings(BaseSettings):
    """Each field is the variable `GAIYA_<NAME>`, except the two that are known by their usual names."""

    model_config = SettingsConfigDict(
        env_prefix="GAIYA_", env_file=".env", env_file_encoding="utf-8-sig", extra="ignore", frozen=True
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    redis_url: SecretStr | None = Field(default=None, validation_alias="REDIS_URL")
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("gaiya"))

    domain: str = "npb"
    domain_extra: Path | None = None
    feeds: Annotated[tuple[str, ...] | None, NoDecode] = None  # None means the pack's own; empty means no feeds.
    poll_minutes: float = Field(default=10, gt=0)
    article_days: int = Field(default=400, ge=1)

    message_content: bool = False
    user_turns_per_minute: int = Field(default=20, ge=4)
    server_turns_per_minute: int = Field(default=240, ge=4)
    max_waiting_turns: int = Field(default=2000, ge=4)

    turn_workers: int = Field(default=1, ge=1, le=64)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    talk_weights: Path | None = None
    voice_model: str = "openai/whisper-small"

    web_host: str = "127.0.0.1"
    web_port: int = Field(default=8189, ge=0, le=65535)  # 0 turns the page off.
    web_token: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        """Forgive spaces and letter case, and let `NAME=` with nothing after it mean the default."""
        if not isinstance(value, str) or info.field_name is None:
            return value
        if info.field_name == "feeds":
            return tuple(url.strip() for url in value.split(",") if url.strip())
        if not (value := value.strip()):
            return cls.model_fields[info.field_name].get_default(call_default_factory=True)
        return value.lower() if info.field_name in ("device", "log_level") else value

    @field_validator("data_dir", "domain_extra", "talk_weights")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator("feeds")
    @classmethod
    def _require_urls(cls, feeds: tuple[str, ...] | None) -> tuple[str, ...] | None:
        for url in feeds or ():
            if not url.lower().startswith(("http://", "https://")):
                raise ValueError(f"{url!r} is not an http(s) URL")
        return feeds

    def check_web(self) -> None:
        if self.web_port and self.web_host not in LOOPBACK and self.web_token is None:
            raise GaiyaError(
                f"GAIYA_WEB_HOST={self.web_host} opens the status page to others; set GAIYA_WEB_TOKEN too."
            )

    def require_token(self) -> str:
        if self.discord_token is None:
            raise GaiyaError("DISCORD_TOKEN is not set; copy the bot's token from the Developer Portal into .env.")
        token = self.discord_token.get_secret_value().removeprefix("Bot ")
        if not (token.isascii() and token.isprintable()) or " " in token:
            raise GaiyaError("DISCORD_TOKEN holds spaces or other characters that no token has; copy it again.")
        return token


def load_settings() -> Settings:
    """Read the settings, or raise `GaiyaError` naming the first bad one."""
    try:
        return Settings()
    except UnicodeDecodeError:
        raise GaiyaError(".env is not UTF-8 text; save it as UTF-8.") from None
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).upper()
        cause = first["msg"].removeprefix("Value error, ")
        raise GaiyaError(f"Bad setting {name if name in UNPREFIXED else 'GAIYA_' + name}: {cause}.") from None
