"""Why a feed could not be used, in words for an operator or a server's admin."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec

from knowledge.errors import GaiyaError


class Failure(msgspec.Struct, frozen=True):
    """A cause from `causes.toml`, and the value that its wording mentions. It never holds a publisher's text."""

    cause: str
    detail: str = ""

    def words(self, language: str = "en") -> str:
        """The message in Japanese for `ja`, and in English for any other language."""
        return _wordings()[self.cause]["ja" if language == "ja" else "en"].format(self.detail)


class FeedError(GaiyaError):
    """A refusal or a failed fetch. `retry_after` is the wait that the site asked for, in seconds."""

    def __init__(self, cause: str, detail: object = "", *, retry_after: float = 0) -> None:
        self.failure = Failure(cause, str(detail))
        self.retry_after = retry_after
        super().__init__(self.failure.words())


@cache
def _wordings() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("causes.toml").read_text("utf-8"))
