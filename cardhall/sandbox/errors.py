class BadUpload(ValueError):
    """The author's code can't be used. The message says why, and is meant for the author."""


class SandboxUnavailable(RuntimeError):
    """The sandbox could not be set up on this machine. No bot is to blame."""


class UploadTooLarge(BadUpload):
    """It has too many bytes or files."""
