"""Drives headless Chromium through its DevTools pipe, with no network and no other library."""

import base64
import fcntl
import itertools
import json
import os
import select
import shutil
import subprocess
from pathlib import Path

NAMES = ("chromium", "google-chrome", "google-chrome-stable")
KEY_CODES = {"Tab": 9, "Enter": 13, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
PATIENCE_SECONDS = 120


def find_browser():
    """A snap does not count: it cannot read the tests' temporary folders."""
    paths = filter(None, map(shutil.which, NAMES))
    return next((path for path in paths if not path.startswith("/snap/")), None)


class Browser:
    def __init__(self, program, folder):
        commands, self._commands = os.pipe()
        self._replies, replies = os.pipe()

        def use_descriptors_3_and_4():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, replies)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        # Chromium's own sandbox does not start as root, and it only opens the tests' own pages.
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"]
        flags += ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
        flags += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars"]
        self._log = Path(folder) / "browser.log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [program, *flags, "--remote-debugging-pipe", f"--user-data-dir={folder}/profile"],
                preexec_fn=use_descriptors_3_and_4,
                close_fds=False,
                stdout=log,
                stderr=log,
            )
        os.close(commands)
        os.close(replies)
        self._numbers, self._unread, self._session, self.events = itertools.count(1), b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        os.close(self._commands)  # at which it quits
        try:
            self._process.wait(PATIENCE_SECONDS)
        finally:
            self._process.kill()
            os.close(self._replies)

    def _receive(self):
        while b"\0" not in self._unread:
            is_ready = select.select([self._replies], [], [], PATIENCE_SECONDS)[0]
            more = is_ready and os.read(self._replies, 1 << 20)
            assert more, f"the browser does not answer:\n{self._log.read_text()}"
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        number = next(self._numbers)
        message = {"id": number, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != number:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def happened(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width=1280, height=800, theme="light", scale=1):
        screen = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        assert self.problems() == []
        self.call("Page.navigate", url=Path(path).resolve(strict=True).as_uri())
        while not self.happened("Page.loadEventFired"):
            self._receive()

    def problems(self):
        """Since the last call: exceptions, the browser's complaints, dialogs and fetches."""
        self.evaluate("0")
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        requests = self.happened("Network.requestWillBeSent")
        requests = [each for each in requests if not each["request"]["url"].startswith("data:")]
        found = [event for kind in kinds for event in self.happened(kind)] + requests[1:]
        self.events.clear()
        return found

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        """The value of an expression in `e`, for each element that matches."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{elements}.map(e => {expression})")

    def text(self, selector):
        return " ".join(self.each(selector)).replace("\xa0", " ")

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *keys):
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def type(self, selector, text):
        self.each(selector, "(e.focus(), e.select())")
        self.press(*text, "Enter")

    def click(self, selector):
        """With the mouse, so that whatever covers the element gets the click."""
        place = "(e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON())"
        box = self.evaluate(f"(e => {place})(document.querySelector({json.dumps(selector)}))")
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def choose(self, selector, words):
        """Picks the first option of a menu that has those words."""
        option = f"[...e.options].find(option => option.text.includes({json.dumps(words)}))"
        self.each(selector, f"(e.value = {option}.value, e.dispatchEvent(new Event('change')))")

    def screenshot(self, path, selector="html"):
        box = self.each(selector, "e.getBoundingClientRect().toJSON()")[0]
        clip = {"x": box["x"], "y": box["y"] + self.evaluate("scrollY"), "scale": 1}
        clip |= {"width": box["width"], "height": box["height"]}
        shot = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        Path(path).write_bytes(base64.b64decode(shot["data"]))
