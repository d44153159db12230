"""Ctrl-C, made to end the program wherever it falls.

Within an import or a compilation, KeyboardInterrupt can come out as another error, be swallowed
by a destructor or a callback from C, or leave half-built objects whose destructors fail.
"""

import signal
import sys
from _thread import interrupt_main
from threading import Timer
from types import FrameType

RETRY_SECONDS = 0.05

_pressed = False


def was_interrupted() -> bool:
    return _pressed


def watch_for_interrupts() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a shell may ignore it
        signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _handle_unraisable


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    global _pressed
    _pressed = True
    raise KeyboardInterrupt


def _handle_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    if not _pressed:
        sys.__unraisablehook__(unraisable)
    elif unraisable.exc_type is KeyboardInterrupt:
        Timer(RETRY_SECONDS, interrupt_main).start()
