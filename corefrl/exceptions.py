"""The one exception for what a user can put right."""


class InputError(ValueError):
    """A bad file, option or folder. The message says where, what, and what to do next."""
