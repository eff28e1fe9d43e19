"""The one error that a user's mistake raises."""


class GradpathError(Exception):
    """A mistake that the user can mend. The message names the place and the fix."""
