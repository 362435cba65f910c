"""The socket on which systemd would listen to the service."""

import socket
import uuid
from contextlib import contextmanager, suppress


class FakeSystemd:
    def __init__(self, listener, address):
        self.environ = {"NOTIFY_SOCKET": address}
        self._listener = listener

    def heard(self):
        """The messages that came since the last call."""
        messages = []
        with suppress(BlockingIOError):
            while True:
                messages.append(self._listener.recv(256, socket.MSG_DONTWAIT).decode())
        return messages


@contextmanager
def fake_systemd(path=None):
    """Listen at `path`, or under a fresh abstract name."""
    address = str(path or f"@umpi-test-{uuid.uuid4()}")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address if path else "\0" + address[1:])
        yield FakeSystemd(listener, address)
