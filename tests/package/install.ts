// "npm run test:package": installs Vouch outside the checkout, from its tarball and from git, and runs each copy.
// The git install is of the last commit. Pass "tarball" or "git" to try only one.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '@/lib/platform/paths';
import { callersOf, testSettings } from '../support/client';
import { added, CONFLICT } from '../support/diffs';
import { createStaff } from '../support/staff';

const scratch = mkdtempSync(join(tmpdir(), 'vouch-package-'));
const npm = (cwd: string, ...args: string[]) => execFileSync('npm', args, { cwd, stdio: ['ignore', 2, 2] });

const sources = {
  tarball() {
    npm(packageRoot, 'pack', '--loglevel=warn', '--pack-destination', scratch);
    return join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    );
  },
  git: () => `git+${pathToFileURL(packageRoot)}`,
};

async function checkProduct(url: string) {
  const { admin, visitor } = callersOf(url);
  const staff = await createStaff(url);
  for (const path of ['/', '/reference', '/console/sign-in', '/console/runs', '/console/runs/any']) {
    const page = await staff.get(path);
    assert.ok(page.status < 400, `${path} answered ${page.status}`);
    for (const [asset] of page.body.matchAll(/\/_next\/static\/[\w./~-]+\.(?:js|css)/g)) {
      assert.equal((await staff.get(asset)).status, 200, asset);
    }
  }
  for (const path of ['/widget.js', '/api/auth/csrf', '/api/openapi.json', '/api/skills/customer-support/download']) {
    assert.equal((await visitor().get(path)).status, 200, path);
  }
  assert.equal((await visitor().ask('How long do refunds take?')).outcome.kind, 'answered');
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  assert.equal((await admin.post('/mcp', ping, { accept: 'application/json, text/event-stream' })).status, 200);

  // An import needs a worker thread, which is a file of its own in the package.
  const form = new FormData();
  form.set('file', new File(['<h1>Opening hours</h1><p>We open at nine.</p>'], 'hours.html'));
  let upload = (await admin.post('/api/knowledge/imports', form)).body;
  do upload = (await admin.get(`/api/knowledge/imports/${upload.id}`)).body;
  while (upload.status === 'running');
  assert.equal(upload.status, 'ready', upload.error);
}

async function checkInstall(name: string) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  npm(cwd, 'install', '--no-audit', '--no-fund', sources[name]());

  const vouch = join(cwd, 'node_modules/.bin/vouch');
  const env = { PATH: process.env.PATH, ...testSettings } as any;
  const server = spawn(vouch, ['start'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  try {
    let url: string;
    for await (const line of createInterface(server.stdout)) {
      url = /Chat:\s+(http:\S+)\//.exec(line)?.[1];
      if (url) break;
    }
    server.stdout.resume();
    assert.ok(url, 'The server did not start.');
    await checkProduct(url);
  } finally {
    server.kill();
  }
  assert.deepEqual(await exited, [0, null]);

  execFileSync(vouch, ['backup'], { cwd, env });
  const review = () => execFileSync(vouch, ['review', '--diff', '-'], { cwd, env, input: added('a.py', CONFLICT) });
  assert.throws(review, { status: 1 });
  console.log(`✓ Installed from ${name}, Vouch runs.`);
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sources)) await checkInstall(name);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
