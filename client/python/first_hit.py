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


async def fight(link: Link, welcome: wire.Record) -> wire.Record:
    """Answers each frame with input stamped with its tick, which is a clock that a LAN allows."""
    (me, placement), view, rules = welcome["you"], welcome["view"], welcome["rulebook"]["player"]
    heard = free_at = view["tick"]
    pose = wire.Pose(placement["epoch"], heard, complex(*placement["pos"]) / 1000)
    here = [enemy for enemy in view["enemies"] if enemy["status"]["land"] == placement["land"]]
    target = min((complex(*e["pos"]) / 40 for e in here), key=lambda pos: abs(pos - pose.pos))
    strikes: list[bytes] = []
    link.arrivals = asyncio.Queue()

    while True:
        frame = wire.read_front(await link.arrivals.get(), heard)
        if frame is None:
            continue
        tick, front = frame
        for name, event in (event for age, event in front["events"] if tick - age > heard):
            if name == "EnemyHit" and event["by"] == me:
                return dict(event)
            if name == "Placed" and event["player"] == me:
                pose.epoch = event["placement"]["epoch"]
                pose.pos = complex(*event["placement"]["pos"]) / 1000

        distance, aim = cmath.polar(target - pose.pos)
        step = max(0, min(distance - REACH, rules["speed"] * (tick - heard) / 100))
        pose.pos += cmath.rect(step, aim)
        pose.stamp = heard = tick
        if step < 0.001 and tick >= free_at:
            angle = round(aim / cmath.tau * 0x10000) % 0x10000
            strikes.append(wire.write_strike(pose, len(strikes), angle))
            free_at = tick + sum(rules["swing"]["ticks"])
        first = len(strikes) - (len(strikes) - front["actions"]) % 256
        link.send_datagram(wire.write_input(heard, first, strikes[first:], pose))


async def play(invite: str) -> None:
    url = urlsplit(invite)
    token = base64.urlsafe_b64decode(url.path[1:] + "==")
    if not (url.hostname and url.port and len(token) == 49 and token[0] == 1):
        raise ValueError("this is not an invite")
    pin, secret = token[1:33], token[33:]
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
