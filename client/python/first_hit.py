"""Joins a session on aioquic, walks straight to the nearest enemy, and lands a hit.

Usage: first_hit.py INVITE

It shares no code with the host or with quinn, so it tests docs/protocol.md.
"""

import asyncio
import base64
import cmath
import hashlib
import hmac
import secrets
import ssl
import sys
from urllib.parse import urlsplit

from aioquic.asyncio.client import connect
from aioquic.asyncio.protocol import QuicConnectionProtocol
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.events import ConnectionTerminated, DatagramFrameReceived, QuicEvent
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

import wire
from frames import FrameReceiver

LEFT = 1
REACH = 1.0


class Link(QuicConnectionProtocol):
    """Queues the datagrams that come after the welcome."""

    arrivals: asyncio.Queue[bytes] | None = None

    def quic_event_received(self, event: QuicEvent) -> None:
        super().quic_event_received(event)
        if isinstance(event, ConnectionTerminated) and event.error_code != LEFT:
            print(f"closed: {event.reason_phrase!r}", file=sys.stderr)
        elif isinstance(event, DatagramFrameReceived) and self.arrivals is not None:
            self.arrivals.put_nowait(event.data)

    def send_datagram(self, datagram: bytes) -> None:
        self._quic.send_datagram_frame(datagram)
        self.transmit()

    def pin(self) -> bytes:
        """aioquic has checked the handshake's signature against this certificate."""
        certificate = self._quic.tls._peer_certificate
        assert certificate is not None
        key = certificate.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        return hashlib.sha256(key).digest()


def place(pos: wire.Record, steps_per_unit: int) -> complex:
    return complex(pos["x"], pos["y"]) / steps_per_unit


async def fight(link: Link, welcome: wire.Record) -> wire.Record:
    """Answers each frame with input stamped with its tick, which is a clock that a LAN allows."""
    (me, placement), rules = welcome["you"], welcome["rulebook"]["player"]
    weapon = next(p["status"]["weapon"] for p in welcome["view"]["players"] if p["id"] == me)
    swing = welcome["rulebook"]["weapons"][weapon]["swing"] or rules["swing"]
    frames = FrameReceiver(welcome["view"])
    stamp = free_at = frames.view["tick"]
    epoch, pos = placement["epoch"], place(placement["pos"], 1000)
    strikes: list[wire.Record] = []
    link.arrivals = asyncio.Queue()

    while True:
        for _, event in frames.receive(await link.arrivals.get()):
            if event.get("EnemyHit", {}).get("by") == me:
                return dict(event["EnemyHit"])
            if event.get("Placed", {}).get("player") == me:
                placement = event["Placed"]["placement"]
                epoch, pos = placement["epoch"], place(placement["pos"], 1000)

        tick, enemies = frames.view["tick"], frames.view["enemies"]
        here = (place(e["pos"], 40) for e in enemies if e["status"]["land"] == placement["land"])
        distance, aim = min(cmath.polar(enemy - pos) for enemy in here)
        step = max(0, min(distance - REACH, rules["speed"] * (tick - stamp) / 100))
        pos, stamp = pos + cmath.rect(step, aim), tick
        fine = {"x": round(pos.real * 1000), "y": round(pos.imag * 1000)}
        pose = {"epoch": epoch, "stamp": stamp, "pos": fine, "facing": 0}
        if distance - REACH < 0.001 and tick >= free_at:
            angle = round(aim / cmath.tau * 0x10000) % 0x10000
            strike = {"swing_id": len(strikes), "aim": angle, "target": "Enemy"}
            strikes.append({"pose": pose, "action": {"Strike": strike}})
            parts = ("windup_ticks", "active_ticks", "recovery_ticks")
            free_at = tick + sum(swing[part] for part in parts)
        first = len(strikes) - (len(strikes) - frames.receipt["actions"]) % 256
        said = {"first_action": first % 256, "actions": strikes[first:], "pose": pose}
        link.send_datagram(wire.write_input({**frames.acknowledgement(), "probe": None, **said}))


async def play(invite: str) -> None:
    url = urlsplit(invite)
    token = base64.urlsafe_b64decode(url.path[1:] + "==")
    if not (url.hostname and url.port and len(token) >= 49 and token[0] in (1, 2)):
        raise ValueError("this is not an invite")
    pin, secret = token[1:33], token[33:49]
    settings = QuicConfiguration(
        alpn_protocols=["tidehost"], max_datagram_frame_size=65535, verify_mode=ssl.CERT_NONE
    )
    async with connect(
        url.hostname, url.port, configuration=settings, create_protocol=Link
    ) as link:
        assert isinstance(link, Link)
        if link.pin() != pin:
            raise ConnectionError("the host's key is not the one in the invite")
        reader, writer = await link.create_stream()
        identity = hmac.digest(secrets.token_bytes(32), pin, "sha256")
        writer.write(wire.write_hello(secret, identity, "Python"))
        length = int.from_bytes(await reader.readexactly(4), "little")
        hit = await fight(link, wire.WELCOME(wire.Reader(await reader.readexactly(length))))
        print(f"hit: enemy {hit['enemy']} took {hit['damage']}")
        link.close(LEFT)


if __name__ == "__main__":
    asyncio.run(asyncio.wait_for(play(sys.argv[1]), timeout=30))
