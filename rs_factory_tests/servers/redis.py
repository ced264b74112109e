"""A real Redis server, which keeps nothing over a restart."""

import socket

from rs_factory_tests.servers.program import PASSWORD, QUOTED_PASSWORD, Program, installed


class RedisServer(Program):
    @property
    def url(self):
        return f"redis://:{QUOTED_PASSWORD}@127.0.0.1:{self.port}/0"

    def prepare(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", PASSWORD, "--save", ""]
        return [installed("redis-server", "redis-server"), *options]

    def answers(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0
