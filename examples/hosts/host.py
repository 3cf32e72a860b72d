"""Prints the events in a text, through a private eventlens process.

pip install python-lsp-jsonrpc
python host.py "A bomb killed three soldiers in Kabul on Monday."
"""

import os
import subprocess
import sys
import threading
from typing import Any

from pylsp_jsonrpc.endpoint import Endpoint
from pylsp_jsonrpc.streams import JsonRpcStreamReader, JsonRpcStreamWriter


def main(text: str) -> None:
    command = [os.environ.get("EVENTLENS", "eventlens"), "serve", "--stdio"]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    reader, writer = JsonRpcStreamReader(child.stdout), JsonRpcStreamWriter(child.stdin)
    endpoint = Endpoint({}, writer.write)
    threading.Thread(target=reader.listen, args=[endpoint.consume]).start()

    def call(method: str, **params: object) -> Any:
        return endpoint.request(f"eventlens/{method}", params).result()

    try:
        # Python's strings count code points.
        call("hello", protocol=1, offsets="code-points")
        for event in call("extract", text=text)["events"]:
            trigger = event["trigger"]
            print(f"{event['type']}: {text[trigger['start'] : trigger['end']]}")
            for argument in event["arguments"]:
                print(f"  {argument['role']}: {text[argument['start'] : argument['end']]}")
    finally:
        # The child exits when its input ends.
        writer.close()
        child.wait()


if __name__ == "__main__":
    main(sys.argv[1])
