"""Logs as one JSON object a line, on standard error. They name turns by id and never quote them."""

import json
import logging
import traceback
from datetime import UTC, datetime

# Below these levels the libraries log whole messages, requests with their tokens, or a line for every job.
LIBRARY_LEVELS = {
    "discord": logging.ERROR,
    "rq": logging.WARNING,
    "aiohttp": logging.WARNING,
    "asyncio": logging.WARNING,
}
OWN_LOGGERS = ("bot", "workers", "knowledge", "models")
FIELDS = ("turn", "outcome", "ms")


class JsonFormatter(logging.Formatter):
    def __init__(self, part: str) -> None:
        super().__init__()
        self._part = part

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "part": self._part,
            "message": record.getMessage(),
        }
        line |= {field: getattr(record, field) for field in FIELDS if hasattr(record, field)}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own message may quote the text that caused it, so only its type and path are kept.
            frames = traceback.extract_tb(error.__traceback__)
            line |= {"error": type(error).__name__, "stack": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}
        return json.dumps(line, ensure_ascii=False)


def start_logging(part: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(part))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in OWN_LOGGERS:
        logging.getLogger(name).setLevel(level.upper())
    for name, lowest in LIBRARY_LEVELS.items():
        logging.getLogger(name).setLevel(lowest)
