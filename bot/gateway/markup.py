"""Replies as Discord messages. Users' and publishers' text is escaped here, so that it stays text."""

import re
from collections.abc import Iterable
from datetime import datetime
from urllib.parse import quote

from bot.credits import credit
from workers.records import Result, Turn

MAX_MESSAGE_CHARS = 2000
MAX_REPLY_CHARS = 1000
MAX_URL_CHARS = 512

# What Markdown reads anywhere, what it reads at the start of a line, and a number that would begin a list.
_MARKUP = re.compile(r"[\\*_~|`\[\]<]|^[>#+-]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
_BREAK = "\u200b"


def plain(text: str, most: int) -> str:
    """Return one line of at most `most` characters that shows as written: no markup, mention or link."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    line = line.replace("@", f"@{_BREAK}").replace("://", f":{_BREAK}//")
    line = re.sub(r"(?i)(?<=discord)\.(?=gg/|com/)", f"{_BREAK}.", line)
    return line if len(line) <= most else line[: most - 1].rstrip("\\") + "…"


def link(label: str, url: str | None) -> str:
    """Link an already escaped label, with no preview. Anything but a web address is left out."""
    target = quote(url or "", safe="%/:?#&=+,;~!$'@")
    is_web = target.lower().startswith(("http://", "https://")) and len(target) <= MAX_URL_CHARS
    return f"[{label}](<{target}>)" if is_web else label


def timestamp(time: datetime | float, style: str = "R") -> str:
    return f"<t:{int(time.timestamp() if isinstance(time, datetime) else time)}:{style}>"


def lines(items: Iterable[str]) -> str:
    """Join as many whole lines as fit in one message."""
    kept: list[str] = []
    for item in items:
        if sum(len(line) + 1 for line in kept) + len(item) > MAX_MESSAGE_CHARS - 2:
            return "\n".join([*kept, "…"])
        kept.append(item)
    return "\n".join(kept)


def render(turn: Turn, result: Result) -> str:
    """Return the message for a turn: what was heard or asked, the reply, and its sources."""
    reply, said = result.reply, turn.utterance.text
    rows = [row for row in reply.text.splitlines() if row.strip()]
    body = [plain(row, MAX_REPLY_CHARS // len(rows)) for row in rows]
    if turn.settings.spoilers and reply.sources:
        body = [f"||{row}||" for row in body]  # "They won" spoils as much as the score does.
    # Others cannot read a spoken question, or one that was typed into a slash command.
    is_unseen = turn.task == "reply" and said and (turn.audio_url or turn.interaction_token)
    asked = [f"> {'🎙 ' if turn.audio_url else ''}{plain(said, 200)}"] if is_unseen else []
    sources = [f"-# {link(plain(credit(source, turn.utterance.at), 60), source.url)}" for source in reply.sources]
    return lines([*asked, *body, *sources])
