"""When a process that ended is started again."""

_FIRST_DELAY_SECONDS = 0.1
_LONGEST_DELAY_SECONDS = 15.0
_HEALTHY_SECONDS = 10.0


class Backoff:
    """Doubles the delay with each crash in a row; a healthy run resets it."""

    def __init__(self, now: float) -> None:
        self.crashes = 0
        self.restart_at: float | None = None
        self._started_at = now

    def crashed(self, now: float) -> None:
        self.crashes = 1 if now - self._started_at >= _HEALTHY_SECONDS else self.crashes + 1
        delay = _FIRST_DELAY_SECONDS * 2 ** min(self.crashes - 1, 16)
        self.restart_at = now + min(delay, _LONGEST_DELAY_SECONDS)

    def restarted(self, now: float) -> None:
        self.restart_at = None
        self._started_at = now
