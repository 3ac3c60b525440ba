"""One cog for each thing that people do in Discord. Cogs translate; the decisions are in `workers`."""
