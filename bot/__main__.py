"""`python -m bot` is `gaiya`."""

from bot.cli.main import main

main()
