"""The check of the page's port."""

import errno
import json
import socket
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from companion.doctor.findings import TOOL_TIMEOUT_S, Finding, Machine, Verdict

_MAX_ANSWER_BYTES = 1000


def check_page(machine: Machine) -> Iterator[Finding]:
    port = machine.settings.web_port
    if not machine.settings.web:
        yield Finding(Verdict.SKIP, "The settings ask for no page.")
    elif _is_free(port):
        if machine.is_running:
            remedy = "Restart Umpi. If that does not mend it, the log says why."
            yield Finding(Verdict.FAIL, f"Umpi is running, with no page on port {port}.", remedy)
        else:
            yield Finding(Verdict.OK, f"Port {port} is free.")
    elif machine.is_running and _answers_as_umpi(port):
        yield Finding(Verdict.OK, f"Umpi serves it on port {port}.")
    else:
        remedy = "Set another web_port, or stop that program; this names it: sudo ss -ltnp"
        yield Finding(Verdict.FAIL, f"Another program holds port {port}.", remedy)


def _is_free(port: int) -> bool:
    """It binds as the page does but never listens, so an Umpi that is starting is not kept out."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("", port))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            return False
    return True


def _answers_as_umpi(port: int) -> bool:
    """Umpi is known by how it refuses a caller that is not paired."""
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=TOOL_TIMEOUT_S)) as line:
            line.request("GET", "/api/state")
            answer = json.loads(line.getresponse().read(_MAX_ANSWER_BYTES))
    except (OSError, HTTPException, ValueError):
        return False
    return isinstance(answer, dict) and answer.get("error") == "unpaired"
