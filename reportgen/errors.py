"""The errors that users are meant to see. Each message names the cause and the fix."""


class ReportgenError(Exception):
    """A problem with the data, a file or a check. The CLI exits with status 1."""


class OptionError(ReportgenError, ValueError):
    """A wrong call, whatever the data. The CLI exits with status 2."""
