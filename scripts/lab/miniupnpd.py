"""The real miniupnpd, on home a's router."""

import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

from lab import on, shell, wait_until

# miniupnpd turns on PCP and NAT-PMP together, so the router's firewall drops the other. A
# request's first byte is its version.
PROTOCOLS = {
    "upnp": ("enable_natpmp=no", ""),
    "pcp": ("enable_natpmp=yes\nenable_upnp=no", "udp dport 5351 @th,64,8 0 drop"),
    "pcp+nat-pmp": ("enable_natpmp=yes\nenable_upnp=no", ""),
    "nat-pmp": ("enable_natpmp=yes\nenable_upnp=no", "udp dport 5351 @th,64,8 2 drop"),
}


class Router:
    """A miniupnpd that speaks only `protocol`, and starts with no mappings."""

    def __init__(self, protocol: str, settings: str = "") -> None:
        switches, firewall = PROTOCOLS[protocol]
        rules = f"""
            table inet filter
            delete table inet filter
            table inet filter {{
              chain miniupnpd {{}}
              chain prerouting_miniupnpd {{}}
              chain postrouting_miniupnpd {{}}
              chain prerouting {{
                type nat hook prerouting priority -100
                jump prerouting_miniupnpd
              }}
              chain input {{
                type filter hook input priority 0
                {firewall}
              }}
            }}
        """
        subprocess.run(on("a-router", "nft", "-f", "-"), input=rules, text=True, check=True)
        folder = Path(tempfile.mkdtemp())
        (folder / "conf").write_text(
            "ext_ifname=wan\nlistening_ip=lan\nsecure_mode=yes\nipv6_disable=yes\n"
            f"uuid=00000000-0000-4000-8000-000000000001\n{switches}\n{settings}\n"
        )
        shell("a-router", f"miniupnpd -f {folder}/conf -P {folder}/pid >/dev/null")
        self.pid_file = folder / "pid"
        port = 1900 if protocol == "upnp" else 5351
        wait_until(lambda: shell("a-router", f"ss -Hlun sport {port}"))

    def __enter__(self) -> "Router":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(int(self.pid_file.read_text()), signal.SIGKILL)
        wait_until(lambda: not shell("a-router", "ss -Hlun"))


def mappings() -> list[str]:
    """Each as `PROTOCOL PUBLIC_PORT LOCAL_ADDRESS`."""
    rules = shell("a-router", "nft -n list chain inet filter prerouting_miniupnpd")
    found = re.findall(r"(0x11|0x6) .*dport (\d+) .*to (\S+)", rules)
    return sorted(f"{'udp' if kind == '0x11' else 'tcp'} {port} {to}" for kind, port, to in found)
