"""The Windows build under Wine, in home a of the lab. windows.sh builds it and runs these."""

import json
import os
import pty
import re
import select
import subprocess
import tempfile
import time
import tty
import unittest
from pathlib import Path

from lab import HERE, LINUX, PATIENCE_S, Host, Program, address, on, run, wait_until
from miniupnpd import Router, mappings
from relay import ONLINE, Relay

BUILD = Path(os.environ["WINDOWS_BUILD"])
WINDOWS = ("wine", str(BUILD / "tidehost.exe"))
DRIVE_C = Path(os.environ["WINEPREFIX"], "drive_c")
BOTS = ("--count", "2", "--duration", "3s")


def wine(*command: str) -> None:
    subprocess.run(["wine", *command], stdout=subprocess.DEVNULL, check=True, timeout=PATIENCE_S)


class Window:
    """tidehost.exe alone on a console, with no arguments, as after a double click."""

    def __init__(self) -> None:
        self.keyboard, screen = pty.openpty()
        tty.setraw(screen)
        command = ["setsid", "--ctty", "--wait", *WINDOWS]
        self.process = subprocess.Popen(command, stdin=screen, stdout=screen, stderr=screen)
        self.shown = b""

    def expect(self, words: str) -> None:
        """Wine's console draws with escape codes, some of which stand for spaces."""
        deadline = time.monotonic() + PATIENCE_S
        while words.replace(" ", "").encode() not in re.sub(
            rb"\x1b\[[^a-zA-Z]*.|\s", b"", self.shown
        ):
            assert time.monotonic() < deadline, f"no {words!r} in {self.shown!r}"
            if select.select([self.keyboard], [], [], 0.1)[0]:
                self.shown += os.read(self.keyboard, 4096)

    def answer(self, prompt: str, line: str) -> None:
        self.expect(prompt)
        os.write(self.keyboard, f"{line}\r".encode())


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        # The browser is a command that notes its link.
        self.opened = DRIVE_C / "opened.txt"
        self.opened.unlink(missing_ok=True)
        browser = r'C:\windows\system32\cmd.exe /c echo "%1" >C:\opened.txt'
        wine("reg", "delete", r"HKCR\http", "/f")
        wine("reg", "add", r"HKCR\http\shell\open\command", "/ve", "/d", browser, "/f")

    def tearDown(self) -> None:
        subprocess.run(["wineserver", "--kill"])
        subprocess.run(["wineserver", "--wait"])

    def assert_bots_play(self, machine: str, invite: str, program: Program = LINUX) -> None:
        command = on(machine, *program, "--json", "bot", invite, *BOTS)
        summary = json.loads(subprocess.check_output(command, timeout=PATIENCE_S).splitlines()[-1])
        self.assertEqual(summary["joined"], 2, summary)
        self.assertGreater(min(summary["down_packets_per_s"], summary["up_packets_per_s"]), 10)

    def assert_browser_opens(self) -> None:
        wait_until(lambda: self.opened.exists() and "secret=" in self.opened.read_text())

    def test_it_hosts_linux_bots_at_home_and_through_the_router(self) -> None:
        for protocol in "upnp", "pcp":
            with Router(protocol):
                host = Host("a", "--open-port", program=WINDOWS)
                self.assertEqual(address(host.invite), "11.0.0.11:7420", host.ready)
                self.assert_bots_play("a-router", host.ready["lan_invite"])
                self.assert_bots_play("b", host.invite)
                host.admin("stop")
                self.assertEqual((host.process.wait(PATIENCE_S), mappings()), (0, []))

    def test_it_joins_a_linux_host(self) -> None:
        host = Host("net")
        self.assertEqual(run("a", "doctor", host.invite, program=WINDOWS)["verdict"], "ok")
        self.assert_bots_play("a", host.invite, WINDOWS)
        host.stop()

    def test_it_goes_online_and_joins_online(self) -> None:
        self.addCleanup(Relay().stop)
        here, there = Host("a", *ONLINE, program=WINDOWS), Host("b", *ONLINE)
        wait_until(lambda: all(host.admin("status")["online"]["relay"] for host in (here, there)))
        self.assert_bots_play("b", here.invite)
        here.admin("stop")
        self.assert_bots_play("a", there.invite, WINDOWS)
        there.stop()

    def test_a_game_hosts_and_plays_through_the_c_library(self) -> None:
        command = ["wine", str(BUILD / "listen_host.exe"), tempfile.mkdtemp()]
        game = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert game.stdout
        # The bots say that the host ended the session, as it does on seeing them.
        run("a-router", "bot", game.stdout.readline().strip(), *BOTS)
        self.assertEqual(game.wait(PATIENCE_S), 0)

    def test_a_shutdown_stops_the_host_cleanly(self) -> None:
        with Router("pcp"):
            host = Host("a", "--open-port", program=WINDOWS)
            self.assert_bots_play("b", host.invite)
            wine("wineboot", "--end-session", "--shutdown")
            self.assertEqual((host.process.wait(PATIENCE_S), mappings()), (0, []))
        self.assertFalse(Path(host.folder, "admin.json").exists())
        self.assertIn("bot-2", Path(host.folder, "save.json").read_text())

    def test_a_double_click_hosts(self) -> None:
        window = Window()
        window.answer("press Enter [1]", "")
        window.expect("tidehost://192.168.1.20:7420/")
        self.assert_browser_opens()
        window.answer("console's commands", "stop")
        self.assertEqual(window.process.wait(PATIENCE_S), 0)

    def test_a_double_click_joins(self) -> None:
        host, window = Host("net"), Window()
        window.answer("press Enter [1]", "3")
        window.answer("Paste the invite", host.invite)
        self.assert_browser_opens()
        host.stop()

    def test_after_a_double_click_an_error_stays_on_the_screen(self) -> None:
        host, window = Host("net"), Window()
        host.admin("new-invite")
        window.answer("press Enter [1]", host.invite)
        window.expect("You can close this window")
        self.assertRaises(subprocess.TimeoutExpired, window.process.wait, 1)
        host.stop()

    def test_with_no_console_it_asks_nothing(self) -> None:
        usage = subprocess.run(WINDOWS, input="", capture_output=True, text=True)
        self.assertEqual((usage.returncode, "Usage:" in usage.stderr), (2, True))

    def test_the_rust_tests_of_the_save_the_console_and_admin_pass(self) -> None:
        tests = ["--test", "cli", "--test", "console", "--test", "hosting", "--no-fail-fast"]
        command = [str(HERE / "windows.sh"), "cargo", "test", "--offline", "--workspace", *tests]
        # These play long games, which an unoptimized build is too slow for.
        skipped = [f"--skip={name}::" for name in ("demo", "replay", "scenario")]
        # Its stand-in host uses quinn's own socket, which does not open under Wine.
        skipped.append("--skip=doctor::wrong_version")
        subprocess.run([*command, "--", *skipped], check=True)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
