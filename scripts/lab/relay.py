"""iroh's own relay program, on the lab's internet, with a certificate that the lab trusts."""

import os
import socket
import subprocess
import tempfile
from pathlib import Path

from lab import HERE, on, wait_until

PROGRAM = os.environ.get("IROH_RELAY", HERE / "../../target/relay/bin/iroh-relay")
ADDRESS = "11.0.0.1"
ONLINE = ("--online", "--relay", f"https://{ADDRESS}")
# Hole punching needs the relay to tell each end its public address, which it does only over TLS.
CONFIG = """\
enable_quic_addr_discovery = true
enable_metrics = false
http_bind_addr = "0.0.0.0:80"

[tls]
cert_mode = "Manual"
manual_cert_path = "relay.crt"
manual_key_path = "relay.key"
"""


class Relay:
    """A running relay. Programs that start after it trust its certificate."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        (self.folder / "relay.toml").write_text(CONFIG, encoding="utf-8")
        request = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=relay"
            f" -addext subjectAltName=IP:{ADDRESS} -addext basicConstraints=CA:FALSE"
            " -keyout relay.key -out relay.crt"
        )
        subprocess.run(request.split(), cwd=self.folder, check=True, capture_output=True)
        os.environ["SSL_CERT_FILE"] = str(self.folder / "relay.crt")
        self.start()

    def start(self) -> None:
        command = on("net", str(PROGRAM), "--config-path", "relay.toml")
        self.process = subprocess.Popen(command, cwd=self.folder)
        wait_until(self._answers)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def _answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((ADDRESS, 443)) == 0
