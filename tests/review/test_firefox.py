"""The app in a stock Firefox. Playwright needs a build of its own, so this speaks Firefox's WebDriver BiDi."""

import itertools
import json
import re
import subprocess
import time

import pytest
from websockets.sync.client import connect

from mvad_names.decisions.log import Log

pytestmark = pytest.mark.slow
PATIENCE_SECONDS = 60
ENTER = "\ue007"
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.faults = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def until(self, script):
        """What the script gives, once that is true. `$` finds an element, and `has` one with some text."""
        helpers = """const $ = (s) => document.querySelector(s);
            const has = (s, text) => [...document.querySelectorAll(s)].find((one) => one.textContent.includes(text));"""
        deadline, target = time.monotonic() + PATIENCE_SECONDS, {"context": self.context}
        while time.monotonic() < deadline:
            expression = f"{{ {helpers} !$('.unseen') && ({script}) || null }}"
            found = self.call("script.evaluate", expression=expression, target=target, awaitPromise=False)["result"]
            if found["type"] != "null":
                return found
            time.sleep(0.1)
        pytest.fail(f"never true: {script}")

    def click(self, script):
        origin = {"type": "element", "element": {"sharedId": self.until(script)["sharedId"]}}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        self.act("pointer", steps + [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")])

    def type(self, keys):
        self.act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def act(self, device, steps):
        self.call(
            "input.performActions", context=self.context, actions=[{"type": device, "id": device, "actions": steps}]
        )


@pytest.fixture
def firefox(find_browser, tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(on)});\n' for name, on in OFFLINE.items())
    )
    options = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"
    with subprocess.Popen(
        [find_browser("firefox-esr", "firefox"), *options], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://127\.0\.0\.1:\d+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None, open_timeout=PATIENCE_SECONDS) as socket:
                yield (browser := Firefox(socket))
            assert not browser.faults
        finally:
            process.terminate()


def test_faces_and_someones_are_named_in_firefox(firefox, made_up, rewrite, first_video, serve):
    rewrite(hidden=[0, 1])
    address = serve(made_up, "--reviewer", "Rae")[1]
    firefox.call("browsingContext.navigate", context=firefox.context, url=f"{address}#?movie=Film", wait="complete")
    firefox.click("$('.face img')?.naturalWidth && $('.face[data-face=\"5\"]')")
    firefox.type(ENTER)
    firefox.click("has('#saved', '1 left out') && has('#queues button', 'SOMEONEs')")
    firefox.click("has('#orders button', 'order')")
    firefox.until("$('#someone video').currentTime > 0.5 && $('#someone video').mozHasAudio")
    firefox.until("parseInt($('#someone .seek').value) > 0 && has('.box.chosen', 'Ana')")
    firefox.type(ENTER)
    firefox.until("has('#saved', 'is Ana')")
    firefox.type("n")
    firefox.until("$('#picker').open")
    firefox.type(f"Cy{ENTER}")
    firefox.until("has('#finished', '3 changes to apply')")
    faces, *answers = Log(made_up / "data/review").read()
    assert [face.video for face in faces.refusals] == ["v05"]
    assert [answer.mentions[0].character for answer in answers] == ["Ana", "Cy"]
