"""The root of the failures that Gaiya reports on purpose, above `models`."""


class GaiyaError(Exception):
    """Something that a person can put right. The message is one line that names the cause and, if known, the fix."""


class UnavailableError(GaiyaError):
    """A service cannot be reached just now. Unlike other failures, this one is worth trying again."""
