"""The exit codes of a command that fails."""

ERROR = 1
USAGE_ERROR = 2
INTERRUPTED = 130  # 128 + SIGINT
