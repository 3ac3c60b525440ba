"""The failure that `models` reports on purpose."""


class ModelError(Exception):
    """Weights, training data or a device cannot be used. The message is one line that names the cause and the fix."""
