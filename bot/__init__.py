"""What people touch: the Discord client, the terminal chat, the status page and the command line."""
