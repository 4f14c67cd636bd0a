"""Makes every request to stop reach the main thread the way Ctrl-C does."""

import signal
import threading
from types import FrameType

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class StopSignals:
    """Interrupts until disarmed, so that a second signal cannot cut the clean-up short."""

    def __init__(self) -> None:
        self._armed = True
        self._previous = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def install(self) -> None:
        signal.signal(signal.SIGTERM, self._interrupt)
        # A shell starts background jobs with SIGINT ignored, yet `kill -INT` should stop them.
        if self._previous[signal.SIGINT] == signal.SIG_IGN:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self._previous[signal.SIGHUP] != signal.SIG_IGN:  # As under nohup.
            signal.signal(signal.SIGHUP, self._interrupt)

    def disarm(self) -> None:
        self._armed = False
        signal.signal(signal.SIGINT, self._interrupt)

    def restore(self) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def _interrupt(self, _number: int, frame: FrameType | None) -> None:
        if not self._armed:
            return
        # Inside asyncio.run, the handler of SIGINT cancels the main task in good order.
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler):
            raise KeyboardInterrupt
        handler(signal.SIGINT, frame)


def interrupt_main_thread() -> None:
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
