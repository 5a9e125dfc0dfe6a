"""Headless Chromium, driven over a pair of pipes, with no network of its own."""

import base64
import json
import os
import select
import subprocess

from .commands import need

FLAGS = ["--headless", "--remote-debugging-pipe", "--no-first-run", "--disable-gpu",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--disable-extensions", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND"]
KEY_CODES = {"Enter": 13, "Escape": 27, "Tab": 9}
READY = """new Promise(function wait(done) {
    const {readyMs} = document.body.dataset;
    readyMs || performance.now() > 60000 ? done(Number(readyMs)) : setTimeout(wait, 10, done); })"""


class Browser:
    def __init__(self, folder):
        # Chromium's own sandbox refuses to start as root.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={folder}"]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", need("chromium"),
             *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self.received, self.events, self.sent, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Emulation.setDeviceMetricsOverride", width=1280, height=1000,
                  deviceScaleFactor=1, mobile=False)

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.received:
            assert select.select([self.process.stdout], [], [], 90)[0], "Chromium does not answer"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has ended"
            self.received += more
        message, self.received = self.received.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.sent += 1
        request = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.sent:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, path, scheme="light"):
        """Loads a page, and returns after how many milliseconds it was drawn."""
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()
        return self.evaluate(READY)

    def problems(self):
        """Console messages and exceptions, and every request beyond the page itself."""
        urls = [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]
        return [url for url in urls[1:] if not url.startswith("data:")] + self.seen(
            "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).innerText")

    def rows(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({selector + ' tbody tr'!r})]"
                             ".map((row) => [...row.cells].map((cell) => cell.textContent))")

    def mouse(self, kind, selector, across, down):
        """`across` is a share of the element's width, and `down` is in pixels."""
        element = f"document.querySelector({selector!r})"
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                  x=box["x"] + across * box["width"], y=box["y"] + down)

    def drag(self, selector, start, end, down=8):
        self.evaluate(f"document.querySelector({selector!r}).scrollIntoView({{block: 'nearest'}})")
        for kind, across in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            self.mouse(kind, selector, across, down)

    def click(self, selector, across=0.5, down=8):
        self.drag(selector, across, across, down)

    def press(self, *keys):
        for key in keys:
            typed = {"text": key} if len(key) == 1 else {}
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0), **typed)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
