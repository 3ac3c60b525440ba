"""The least of Discord's JSON that discord.py will accept."""

from typing import Any

Json = dict[str, Any]

BOT_ID = 1000
BOT: Json = {"id": str(BOT_ID), "username": "Gaiya", "discriminator": "0", "avatar": None, "bot": True}
APPLICATION: Json = {
    **dict.fromkeys(("name", "description", "verify_key"), "Gaiya"),
    **dict.fromkeys(("bot_public", "bot_require_code_grant"), False),
    "id": str(BOT_ID),
    "icon": None,
    "owner": BOT,
}
EVERYDAY_PERMISSIONS = str(1 << 10 | 1 << 11 | 1 << 16 | 1 << 38)  # View, send, read history, send in threads.
MANAGE_SERVER = str(1 << 5)
TIME = "2026-07-05T12:00:00+00:00"


def user(user_id: int) -> Json:
    return {"id": str(user_id), "username": f"fan{user_id}", "discriminator": "0", "avatar": None}


def member(person: Json) -> Json:
    return {"user": person, "roles": [], "joined_at": TIME, "flags": 0, "deaf": False, "mute": False}


def channel(channel_id: int) -> Json:
    return {"id": str(channel_id), "type": 0, "name": f"channel-{channel_id}", "position": 0}


def server(server_id: int, channels: list[int]) -> Json:
    return {
        "id": str(server_id),
        "name": f"server-{server_id}",
        "owner_id": "1",
        "member_count": 2,
        "roles": [{"id": str(server_id), "name": "@everyone", "permissions": EVERYDAY_PERMISSIONS}],
        "channels": [channel(channel_id) for channel_id in channels],
        "members": [member(BOT)],
    }


def message(message_id: int, channel_id: int, author: Json, content: str) -> Json:
    return {
        **{name: [] for name in ("attachments", "embeds", "mentions", "mention_roles")},
        **dict.fromkeys(("pinned", "tts", "mention_everyone"), False),
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": author,
        "content": content,
        "type": 0,
        "timestamp": TIME,
        "edited_timestamp": None,
    }


def command(interaction_id: int, server_id: int, channel_id: int, name: str, options: Json) -> Json:
    """An admin's use of the command `name`, which may have one subcommand."""
    kinds = {str: 3, int: 4, bool: 5}
    given = [{"name": option, "type": kinds[type(value)], "value": value} for option, value in options.items()]
    root, _, sub = name.partition(" ")
    return {
        "id": str(interaction_id),
        "application_id": str(BOT_ID),
        "type": 2,
        "version": 1,
        "token": str(interaction_id),
        "locale": "ja",
        "guild_id": str(server_id),
        "channel": channel(channel_id),
        "member": member(user(interaction_id)) | {"permissions": MANAGE_SERVER},
        "attachment_size_limit": 10 * 2**20,
        "data": {
            "id": "1",
            "type": 1,
            "name": root,
            "options": [{"name": sub, "type": 1, "options": given}] if sub else given,
        },
    }
