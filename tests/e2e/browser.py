"""Headless Chromium, driven through its DevTools pipe."""

import itertools
import json
import shutil
import subprocess

import pytest

FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self, profile):
        if not shutil.which("chromium"):
            pytest.skip("chromium is not installed")
        # It reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *FLAGS]
        command += [f"--user-data-dir={profile}", "--window-size=1280,800", "about:blank"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.numbers, self.session, self.unread, self.events = itertools.count(1), {}, b"", []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        number = next(self.numbers)
        self.process.stdin.write(
            json.dumps({"id": number, "method": method, "params": params, **self.session}).encode()
        )
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != number:
            pass
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def open(self, path, address="", width=1280, height=800):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        # Otherwise a change of the address alone would load nothing.
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=path.as_uri() + address)

    def reload(self):
        self.load("Page.reload")

    def back(self):
        self("new Promise(done => { addEventListener('hashchange', () => done(), {once: true}); history.back() })")

    def click(self, selector):
        """With the mouse, so that it fails to reach what is hidden or covered."""
        element = f"document.querySelector({json.dumps(selector)})"
        self(f"{element}.scrollIntoView({{block: 'center', inline: 'center'}})")
        box = self(f"{element}.getClientRects()[0].toJSON()")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, *keys):
        for key in keys:
            typed = {"text": key} if len(key) == 1 else {"windowsVirtualKeyCode": KEY_CODES[key]}
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, **typed)

    def wait_for(self, condition):
        """For what follows an event in a later task. Gives up after a minute."""
        poll = f"({condition}) ? done(true) : left ? setTimeout(poll, 20, left - 1) : done(false)"
        assert self(f"new Promise(done => (function poll(left) {{ {poll} }})(3000))"), condition

    def __call__(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def shown(self, selector):
        """The texts of the matching elements that are on display."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)")

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
