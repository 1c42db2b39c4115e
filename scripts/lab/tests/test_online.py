"""`--online`, with iroh's real relay, between two homes that both have the address 192.168.1.20."""

import base64
import json
import subprocess
import time
import unittest
from pathlib import Path

from lab import HERE, LINUX, Host, in_lab, on, run, shell, slow, wait_until
from relay import ONLINE, Relay

WORLD = ("--config", str(HERE / "../../client/web/test/browser/world.toml"))
PAGE_PLAYER = str(HERE / "../../client/web/test/lab/play.js")


def start(machine, *args):
    return subprocess.Popen(on(machine, *LINUX, "--json", *args), stdout=subprocess.PIPE)


def routes(host):
    return [player["presence"]["route"] for player in host.admin("players")["players"]]


def online_host(*args):
    host = Host("a", *ONLINE, *args)
    wait_until(lambda: host.admin("status")["online"]["relay"])
    return host


class Routers(unittest.TestCase):
    """Bots fight, and a real browser plays, by the route that the two routers allow."""

    def play(self, route):
        Relay()
        host = online_host(*WORLD)
        found = run("b", "doctor", host.invite)
        self.assertEqual((found["verdict"], found["route"]), ("ok", route))
        bots = run("b", "bot", host.invite, "--count", "2", "--duration", "6s")
        self.assertEqual((bots["joined"], bots["seconds"]), (2, 6))
        self.assertGreater(bots["hits"], 0)

        play = start("b", "play", host.invite, "--no-open", "--data-dir", f"{host.folder}/friend")
        link = json.loads(play.stdout.readline())["page"]
        subprocess.run(on("b", "node", PAGE_PLAYER, link, route), check=True, timeout=120)

    @in_lab("cone", "cone")
    def test_two_cones(self):
        self.play("direct")

    @slow
    @in_lab("cone", "symmetric")
    def test_a_friend_behind_a_symmetric_router(self):
        self.play("relayed")

    @slow
    @in_lab("symmetric", "cone")
    def test_a_host_behind_a_symmetric_router(self):
        self.play("relayed")

    @in_lab("cone", "no-udp")
    def test_a_friend_with_no_udp(self):
        self.play("relayed")

    @slow
    @in_lab("no-udp", "cone")
    def test_a_host_with_no_udp(self):
        self.play("relayed")


class Stream(unittest.TestCase):
    @in_lab("cone", "no-udp")
    def test_what_follows_the_welcome_arrives_through_a_relay(self):
        Relay()
        host = online_host(*WORLD)
        script = Path(host.folder, "hears.toml")
        script.write_text(
            'duration_ms = 5000\nplayer = [{ name = "ana" }]\n'
            'expect = [{ message = "tell", who = "ana", count = 10 }]'
        )
        bot = start("b", "bot", host.invite, "--script", str(script))
        wait_until(lambda: routes(host) == ["relayed"])
        for _ in range(10):
            host.admin("order", "send", "name=tell", "value=" + "x" * 250)
        self.assertEqual(json.loads(bot.communicate()[0].splitlines()[0])["result"], "passed")


class Paths(unittest.TestCase):
    def stays(self, host, change, after):
        """A bot plays through `change`, and is then in again as the same player, by `after`."""
        bot = start("b", "bot", host.invite, "--duration", "120s")
        wait_until(lambda: routes(host))
        time.sleep(3)
        change()
        # Long enough for a connection that has died to be given up.
        time.sleep(12)
        wait_until(lambda: routes(host) == [after])
        self.assertEqual(len(host.admin("players", "--all")["players"]), 1)
        bot.terminate()
        summary = json.loads(bot.communicate()[0].splitlines()[-1])
        self.assertEqual((summary["joined"], bot.returncode), (1, 0))

    @slow
    @in_lab()
    def test_two_cones_go_direct_within_two_seconds(self):
        Relay()
        host, called = online_host(), time.monotonic()
        start("b", "bot", host.invite)
        wait_until(lambda: routes(host) == ["direct"])
        self.assertLess(time.monotonic() - called, 2)

    @slow
    @in_lab()
    def test_a_player_survives_a_change_of_address(self):
        Relay()
        move = """ip address flush dev eth0; ip address add 192.168.1.77/24 dev eth0
                  ip route replace default via 192.168.1.1"""
        self.stays(online_host(), lambda: shell("b", move), "direct")

    @slow
    @in_lab("cone", "no-udp")
    def test_a_relayed_player_survives_a_restart_of_the_relay(self):
        relay = Relay()
        self.stays(online_host(), lambda: (relay.stop(), relay.start()), "relayed")

    @slow
    @in_lab()
    def test_with_the_relay_down_a_direct_player_goes_on_and_the_host_says_so(self):
        relay = Relay()
        host = online_host()
        self.stays(host, relay.stop, "direct")
        self.assertEqual(host.admin("status")["online"], {"relay": None})
        self.assertEqual(host.doctor()["verdict"], "no_relay")


class Invites(unittest.TestCase):
    @in_lab()
    def test_a_host_is_silent_until_it_is_told_to_go_online(self):
        Relay()
        host = Host("a")
        time.sleep(1)
        sent = shell("a-router", "cat /proc/net/nf_conntrack")
        self.assertNotIn("11.0.0.1 ", sent)
        self.assertIsNone(host.admin("status")["online"])

        reply = host.admin("online", *ONLINE[1:])
        self.assertEqual(reply["relay"], "https://11.0.0.1/")
        self.assertEqual(run("b", "doctor", reply["invite"])["verdict"], "ok")
        self.assertEqual(host.admin("online", "--relay", "https://11.0.0.2")["reason"], "conflict")

    @in_lab()
    def test_an_invite_outlasts_a_restart_at_another_address_and_names_one_player(self):
        Relay()
        first = online_host()
        join = ("--identity", "ana", "--duration", "0s")
        self.assertEqual(run("b", "bot", first.invite, *join)["joined"], 1)
        [ana] = first.admin("players", "--all")["players"]
        first.stop()

        start("net", "serve", "--data-dir", first.folder, *ONLINE).stdout.readline()
        plain = ("admin", "--data-dir", first.folder)
        self.assertEqual(run("b", "bot", first.invite, *join)["joined"], 1)
        direct = run("net", *plain, "invite")["invite"]
        self.assertEqual(run("b", "bot", direct, *join)["joined"], 1)
        known = run("net", *plain, "players", "--all")["players"]
        self.assertEqual([player["id"] for player in known], [ana["id"]])

    @in_lab()
    def test_an_endpoint_cannot_pose_as_the_pinned_host(self):
        Relay()
        (start_of_line, token), victim = online_host().invite.rsplit("/", 1), Host("net")
        real, pinned = (
            base64.urlsafe_b64decode(text + "==") for text in (token, victim.invite.split("/")[3])
        )
        forged = base64.urlsafe_b64encode(real[:1] + pinned[1:33] + real[33:]).decode().rstrip("=")
        self.assertEqual(run("b", "doctor", f"{start_of_line}/{forged}")["verdict"], "wrong_key")
