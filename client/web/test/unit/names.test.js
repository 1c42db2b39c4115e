import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';

import { nameFault } from '../../src/wire/checks.js';

const names = JSON.parse(readFileSync(new URL('../../../../protocol/tests/names.json', import.meta.url), 'utf8'));

test('the page and the host agree on which names can be seen', () => {
  for (const name of names.invisible) assert.ok(nameFault(name), escape(name));
  for (const name of names.visible) assert.equal(nameFault(name), null, name);
});
