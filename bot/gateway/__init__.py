"""The Discord client. It loads no model: it stores turns, names jobs, and sends what the workers made."""
