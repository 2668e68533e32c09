"""The one exception type that is shown to users."""


class AttentoError(Exception):
    """An error that the user can fix. Its message states the cause and the fix."""
