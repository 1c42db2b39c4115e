"""What the soak counts as flat memory."""

import unittest

from soak import is_flat


class Flatness(unittest.TestCase):
    def test_a_warm_up_and_a_spike_are_flat(self):
        self.assertTrue(is_flat([*range(5, 20), *[20] * 25, 90, *[20] * 4]))

    def test_a_slow_leak_is_not(self):
        self.assertFalse(is_flat([20 + second / 400 for second in range(1800)]))
