import assert from 'node:assert/strict';
import test from 'node:test';

import { Clock } from '../../src/core/clock.js';

test('the clock keeps time on a page that reads most frames late', () => {
  for (const wait of [200, 600, 1500]) {
    const clock = new Clock(0, 0);
    for (let sample = 0, now = 0; sample < 200; sample++, now += 2000) {
      clock.update(now);
      const probe = clock.probe();
      clock.update(now + 20 + (sample % 16 === 0 ? 0 : wait));
      clock.observe((now + 10) / 10, probe);
      clock.update(now + 1990);
      if (sample > 0) assert.equal(clock.ticks, (now + 1990) / 10, `after ${sample} waits of ${wait} ms`);
    }
  }
});

test('the clock keeps time on a page that falls further and further behind in its reading', () => {
  const clock = new Clock(0, 0);
  for (let sample = 0, now = 0; sample < 200; sample++, now += 4000) {
    clock.update(now);
    const probe = clock.probe();
    clock.update(now + 20 + (sample === 0 ? 0 : 500 + 10 * sample));
    clock.observe((now + 10) / 10, probe);
    clock.update(now + 3990);
    assert.equal(clock.ticks, (now + 3990) / 10, `after ${sample} samples`);
  }
});
