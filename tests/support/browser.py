"""Headless Chromium, driven through its DevTools protocol over a pipe, with real input events."""

import base64
import itertools
import json
import os
import select
import shutil
import subprocess

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-features=BackForwardCache,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
KEY_CODES = {
    "Enter": 13,
    "Tab": 9,
    "Escape": 27,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
TIMEOUT = 120


class Browser:
    """One tab. `problems` gathers exceptions, console errors and dialogs; `requests`, what it loaded."""

    def __init__(self, profile):
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        # Chromium reads commands from descriptor 3 and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            shell + command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.ids = itertools.count(1)
        self.unread = b""
        self.problems, self.requests = [], []
        self.loaded = False
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "Chromium does not answer"
            data = self.process.stdout.read(1 << 20)
            assert data, "Chromium has gone"
            self.unread += data
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        assert method != "Page.javascriptDialogOpening", "a name ran as a script"
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"):
            self.problems.append(details)
        elif method == "Log.entryAdded" and details["entry"]["level"] in ("warning", "error"):
            self.problems.append(details["entry"])
        elif method == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        self.loaded |= method == "Page.loadEventFired"
        return message

    def call(self, method, **parameters):
        number = next(self.ids)
        message = {"id": number, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def load(self, method, **parameters):
        self.loaded = False
        self.call(method, **parameters)
        while not self.loaded:
            self.receive()
        self.settle()

    def open(self, path, address="", scheme="light", size=(1400, 850)):
        window = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **window)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        # A new query makes it a fresh load, even if only the address differs.
        self.load("Page.navigate", url=f"{path.as_uri()}?{next(self.ids)}{address}")
        return self

    def reload(self):
        self.load("Page.reload")

    def travel(self, steps):
        """Back or Forward, within one page."""
        self.evaluate(f"new Promise(done => (onpopstate = () => done(), history.go({steps})))")
        self.settle()

    def until(self, condition):
        self.evaluate(f"""new Promise((done, fail) => {{
            const check = () => ({condition}) ? done() : setTimeout(check, 20);
            check();
            setTimeout(fail, 20000);
        }})""")

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def each(self, selector, expression):
        """The expression's value for every `element` that the selector finds."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(element => {expression})"
        )

    def texts(self, selector):
        return self.each(selector, "element.textContent")

    def in_sight(self, selector):
        """The texts of those elements that are whole in the window, with nothing over them."""
        seen = """{
            const box = element.getBoundingClientRect();
            const at = (x, y) => document.elementFromPoint(x, y);
            const around = element.closest("#picture") ?? element;
            const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
            const points = [[box.left + 2, y], [box.right - 2, y], [x, box.top + 2], [x, box.bottom - 2]];
            return points.every(point => around.contains(at(...point))) ? element.textContent : null;
        }"""
        return [text for text in self.each(selector, seen) if text is not None]

    def rows(self, selector):
        """A table's rows as {name: {column: text}}."""
        titles = self.texts(f"{selector} thead th")
        lines = self.each(
            f"{selector} tr:has(td)",
            """[element.querySelector("a")?.title ?? element.cells[0].textContent.trim(),
                [...element.cells].map(cell => cell.textContent)]""",
        )
        return {name: dict(zip(titles, cells, strict=True)) for name, cells in lines}

    def mouse(self, kind, x, y, **details):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **details)

    def centre(self, selector, text=""):
        """Of the first element that the selector finds and that holds the text."""
        return self.evaluate(f"""{{
            const found = [...document.querySelectorAll({json.dumps(selector)})]
                .find(element => element.textContent.includes({json.dumps(text)}));
            found.scrollIntoView({{block: "nearest"}});
            const box = found.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")

    def click(self, selector, text=""):
        x, y = self.centre(selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.mouse(kind, x, y, button="left", clickCount=1)
        self.settle()

    def press(self, key):
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        for kind in ("keyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent",
                type=kind,
                key=key,
                text=text,
                windowsVirtualKeyCode=KEY_CODES.get(key, 0),
            )
        self.settle()

    def type(self, selector, text):
        self.click(selector)
        self.call("Input.insertText", text=text)
        self.settle()

    def print(self, path):
        """As the print dialog does by default: without backgrounds, unless the page insists."""
        path.write_bytes(base64.b64decode(self.call("Page.printToPDF", printBackground=False)["data"]))

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
