"""With this folder on PYTHONPATH, the commands that talk to Discord talk to LOOPBACK_DISCORD instead."""

import os
import sys

if sys.orig_argv[-1] in ("bot", "doctor", "invite"):  # Importing discord.py elsewhere would distort measurements.
    import discord
    import yarl

    discord.http.Route.BASE = f"http://{os.environ['LOOPBACK_DISCORD']}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{os.environ['LOOPBACK_DISCORD']}/gateway")
