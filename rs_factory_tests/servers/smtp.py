"""A mail server that keeps what it is sent."""

import email.policy
import socket

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message


class _Inbox(Message):
    def __init__(self, messages):
        super().__init__()
        self.messages = messages

    def prepare_message(self, session, envelope):
        return email.message_from_bytes(envelope.content, policy=email.policy.default)

    def handle_message(self, message):
        self.messages.append(message)


class SmtpServer:
    """`url` is an alert address; `messages` are the EmailMessages that arrived."""

    def __init__(self):
        self.messages = []
        # The controller cannot be asked for any free port.
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._controller = Controller(_Inbox(self.messages), "127.0.0.1", port, server_hostname="localhost")
        self.url = f"mailto://127.0.0.1:{port}?from=factory@example.com&to=office@example.com"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def subjects(self):
        return [str(message["Subject"]) for message in self.messages]

    def bodies(self):
        return [message.get_body(("plain", "html")).get_content().strip() for message in self.messages]
