"""`moviefinder serve` as a process of its own on a free loopback port, for tests and benchmarks."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

COMMAND = [sys.executable, "-m", "moviefinder"]
_SETTINGS = ("MOVIEFINDER_", "OPENAI_", "AZURE_", "TMDB_", "QDRANT_", "LANGSMITH_", "LANGCHAIN_")


def environment(home, **sections):
    """Variables that give a command this home and these settings, and none of the user's."""
    variables = {name: text for name, text in os.environ.items() if not name.startswith(_SETTINGS)}
    for section, values in sections.items():
        for key, value in values.items():
            text = value if isinstance(value, str) else json.dumps(value)
            variables[f"MOVIEFINDER_{section}__{key}".upper()] = text
    return variables | {"MOVIEFINDER_HOME": str(home)}


class Client(httpx.Client):
    """Paths without a leading slash are under /api/v1."""

    def __init__(self, url, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Loading certificates for a loopback client would take longer than a turn.
        super().__init__(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)
        self.url = url

    def build_request(self, method, url, **options):
        path = url if url.startswith("/") else f"/api/v1/{url}"
        return super().build_request(method, path, **options)

    def json(self, method, path, body=None, **options):
        return self.request(method, path, json=body, **options).raise_for_status().json()

    def start(self):
        return self.json("POST", "conversations")["id"]

    def tell(self, conversation, text):
        return self.post(f"conversations/{conversation}/messages", json={"text": text})

    def say(self, conversation, text):
        return self.tell(conversation, text).raise_for_status().json()

    def events(self, conversation, text):
        """Each server-sent event's name and data, as it comes."""
        path, headers = f"conversations/{conversation}/messages", {"Accept": "text/event-stream"}
        with self.stream("POST", path, json={"text": text}, headers=headers) as response:
            for line in response.raise_for_status().iter_lines():
                if line.startswith("event: "):
                    name = line.removeprefix("event: ")
                elif line.startswith("data: "):
                    yield name, json.loads(line.removeprefix("data: "))

    def messages(self, conversation):
        return [
            turn["message"] for turn in self.json("GET", f"conversations/{conversation}")["turns"]
        ]


class ServerProcess:
    """Starts at once. Reading `client` waits until it serves."""

    def __init__(self, home, **sections):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0"],
                env=environment(home, **sections),
                cwd=self._folder.name,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self._client = None

    @property
    def client(self):
        if not self._client:
            if not (found := re.search(r"http://\S+", self.process.stdout.readline())):
                raise RuntimeError(f"The server did not start: {self.log()}")
            self._client = Client(found[0])
        return self._client

    def log(self):
        return self._log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.process.stdout.close()
        if self._client:
            self._client.close()
        self._folder.cleanup()
