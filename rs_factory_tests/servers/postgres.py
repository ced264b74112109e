"""A real PostgreSQL server."""

import subprocess
from pathlib import Path

from rs_factory_tests.servers.program import PASSWORD, QUOTED_PASSWORD, Program, installed


class PostgresServer(Program):
    def prepare(self):
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._bin = installed("initdb", "postgresql", *debians).resolve().parent
        (password := self.folder / "password").write_text(PASSWORD)
        password.chmod(0o644)
        data = self.folder / "data"
        # md5, because SCRAM spends 10 ms on each of the thousands of connections.
        options = ["-U", "factory", "--auth=md5", f"--pwfile={password}", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(
            [self._bin / "initdb", data, *options], check=True, capture_output=True, **self.as_user
        )
        return [self._bin / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def answers(self):
        ready = [self._bin / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(ready).returncode == 0

    @property
    def url(self):
        """As a person would write it in the settings."""
        return f"postgresql://factory:{QUOTED_PASSWORD}@127.0.0.1:{self.port}/postgres"

    def empty(self):
        wipe = [self._bin / "psql", "-X", self.url, "-c", "DROP SCHEMA public CASCADE; CREATE SCHEMA public"]
        subprocess.run(wipe, check=True, capture_output=True)
