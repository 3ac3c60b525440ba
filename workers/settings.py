"""Gaiya's settings: one typed object, read once from the environment and `.env`, then passed down."""

from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from knowledge.errors import GaiyaError


class Settings(BaseSettings):
    """Each field is the variable `GAIYA_<NAME>`, except the two that are known by their usual names."""

    model_config = SettingsConfigDict(
        env_prefix="GAIYA_", env_file=".env", env_file_encoding="utf-8-sig", extra="ignore", frozen=True
    )

    discord_token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("gaiya"))

    domain: str = "npb"
    domain_extra: Path | None = None
    feeds: Annotated[tuple[str, ...] | None, NoDecode] = None  # None means the pack's own; empty means no feeds.
    poll_minutes: float = Field(10, gt=0)
    article_days: int = Field(400, ge=1)

    device: Literal["auto", "cpu", "cuda"] = "auto"
    talk_weights: Path | None = None

    @field_validator("feeds", mode="before")
    @classmethod
    def _split_feeds(cls, value: Any) -> Any:
        return tuple(url.strip() for url in value.split(",") if url.strip()) if isinstance(value, str) else value


def load_settings() -> Settings:
    """Read the settings, or raise `GaiyaError` naming the first bad one."""
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise GaiyaError(f"Bad setting GAIYA_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
