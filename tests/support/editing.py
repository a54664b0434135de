"""An editor that a test starts in a folder of its own, and a plain client for it."""

import http.client
import json
import os
import re
import subprocess
import sys


class Editor:
    def __init__(self, folder, *arguments, port=0, site=None, browser=None):
        self.folder = folder
        environment = os.environ | ({"PYTHONPATH": str(site)} if site else {})
        environment |= {"XDG_STATE_HOME": str(folder.parent / "state"), "BROWSER": str(browser)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [sys.executable, "-P", "-m", "ladderlab", "edit", *arguments]
        self.process = subprocess.Popen(
            [
                *command,
                *["--no-browser"] * (not browser),
                *["--port", str(port)] * (port is not None),
            ],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        found = re.search(r"(http://.*:(\d+)/)#token=(\w+)", self.process.stdout.readline())
        self.address, self.site, self.port, self.secret = (
            found[0],
            found[1],
            int(found[2]),
            found[3],
        )
        self.headers = {"X-Ladderlab": self.secret, "Content-Type": "application/json"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=60)

    def request(self, method, path, body=None, headers=()):
        """The status, headers and body of the response."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def ask(self, route, /, **body):
        status, _, reply = self.request("POST", f"/api/{route}", json.dumps(body), self.headers)
        assert status == 200, body
        return json.loads(reply)

    def change(self, route, /, **body):
        return self.ask(route, revision=self.ask("view")["view"]["revision"], **body)
