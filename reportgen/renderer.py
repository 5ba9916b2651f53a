"""Draw Vega-Lite specs to SVG in a second process.

vl-convert holds the GIL and takes 0.4 s to start, so only another process can work beside the analysis.
This file is also that process's script, and so imports nothing heavy.
"""

import atexit
import functools
import os
import re
import signal
import struct
import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO

_STARTING = threading.Lock()
_HEADER = struct.Struct("<Q")
# Drawn while the parent still imports. It uses what the figures use, as the first use of each feature is slow.
_WARM_UP = """{"datasets": {"d": [{"a": 1, "b": [1, 2]}, {"a": 2, "b": [3]}]}, "params": [{"name": "p", "value": 1}],
"data": {"name": "d"}, "config": {"axis": {"labelFontSize": 12, "title": null}, "text": {"fontSize": 12}}, "layer": [
{"mark": "line", "encoding": {"x": {"field": "a", "type": "quantitative", "axis": {"format": "~%"}},
"y": {"field": "a", "type": "quantitative", "scale": {"domain": {"expr": "[0, p]"}}}}},
{"mark": {"type": "point", "clip": true, "x": {"expr": "scale('x', datum.c)"}, "tooltip": {"expr": "datum.a"}},
"transform": [{"filter": "datum.a > 0"}, {"flatten": ["b"]}, {"calculate": "datum.b * p", "as": "c"}]},
{"mark": {"type": "rect", "y": {"expr": "p ? datum.a : 0"}}}, {"mark": "rule", "encoding": {"x": {"value": 1}}},
{"mark": {"type": "text", "text": {"expr": "format(datum.a, '.1f')"}}}]}"""


class RenderError(RuntimeError):
    pass


class StoppedError(RenderError):
    pass


class Renderer:
    def __init__(self) -> None:
        # -P keeps this package's own modules from shadowing the standard library's.
        command = [sys.executable, "-P", __file__]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, pipesize=1 << 20)
        self._waiting: deque[Future[str]] = deque()
        self._sender = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self.alive = True
        threading.Thread(target=self._receive, daemon=True).start()
        atexit.register(self._process.kill)

    def draw(self, spec: str) -> "Future[str]":
        svg: Future[str] = Future()
        with self._lock:
            if not self.alive:
                raise StoppedError()
            self._waiting.append(svg)
            self._sender.submit(_send, self._process.stdin, spec)
        return svg

    def _receive(self) -> None:
        while (answer := _read(self._process.stdout)) is not None:
            if answer.startswith("<svg"):
                self._waiting.popleft().set_result(answer)
            else:
                self._waiting.popleft().set_exception(RenderError(answer))
        with self._lock:
            self.alive = False
        for svg in self._waiting:
            svg.set_exception(StoppedError())


def shared() -> Renderer:
    """This process's renderer, started on first use and again if it has died."""
    with _STARTING:
        if not _for_process(os.getpid()).alive:
            _for_process.cache_clear()
        return _for_process(os.getpid())


@functools.cache
def _for_process(pid: int) -> Renderer:
    return Renderer()


def _send(stream: IO[bytes] | None, message: str) -> None:
    assert stream
    encoded = message.encode()
    stream.write(_HEADER.pack(len(encoded)) + encoded)
    stream.flush()


def _read(stream: IO[bytes] | None) -> str | None:
    assert stream
    header = stream.read(_HEADER.size)
    size = _HEADER.unpack(header)[0] if len(header) == _HEADER.size else 0
    message = stream.read(size)
    return message.decode() if 0 < size == len(message) else None


def draw_unmeasured(spec: str) -> str:
    """The SVG that vl-convert would draw, in half the time.

    No layout here depends on the width of a text, yet measuring it is a third of a small report's time, and no setting
    turns that off. Text of negative size is not measured, so the sizes go in negated and are turned back.
    """
    import vl_convert

    negated = re.sub(r'([{ ,]"(?:fontSize|labelFontSize)": ?)', r"\1-", spec)
    svg: str = vl_convert.vegalite_to_svg(negated, allowed_base_urls=[])
    return re.sub(r'(<text [^<>]*?font-size=")-', r"\1", svg)


def _serve() -> None:
    # Ctrl-C is for the parent. This process ends when its input does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    draw_unmeasured(_WARM_UP)
    while (request := _read(sys.stdin.buffer)) is not None:
        try:
            answer = draw_unmeasured(request)
        except ValueError as error:
            answer = str(error)
        try:
            _send(answers, answer)
        except BrokenPipeError:
            os._exit(0)


if __name__ == "__main__":
    _serve()
