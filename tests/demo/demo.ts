// "npm run demo": starts a clean instance and walks the whole chain. It stops at the first step that fails.
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { sha256 } from '@/lib/platform/digest';
import { added, githubToken } from '../support/diffs';
import { spawnVouch, startProduct } from '../support/product';

const SKILL = '/api/skills/customer-support';
const QUESTION = 'How long do refunds take?';
const LIMIT_MS = 300_000;

const folder = mkdtempSync(join(tmpdir(), 'vouch-demo-'));
const product = await startProduct({ kind: 'embedded' });
const { admin } = product;
const customer = product.visitor();
let run;
let candidate: string;

function keep(name: string, content: unknown) {
  const raw = typeof content === 'string' || content instanceof Uint8Array;
  writeFileSync(join(folder, name), raw ? content : JSON.stringify(content, null, 2));
  return join(folder, name);
}

async function succeed(request) {
  const { status, body } = await request;
  assert.ok(status < 300, `The server answered ${status}: ${JSON.stringify(body)}`);
  return body;
}

const vouch = (...args: string[]) => spawnVouch(args).exited;

const steps: Record<string, () => Promise<string>> = {
  async 'The instance is healthy'() {
    await succeed(customer.get('/health/live'));
    await succeed(customer.get('/health/ready'));
    assert.match(await succeed(customer.get('/')), /<html/);
    return `${product.url} is ready, and serves the chat.`;
  },

  async 'A customer gets a cited answer'() {
    run = await customer.ask(QUESTION);
    assert.equal(run.outcome.kind, 'answered');
    assert.ok(run.outcome.citations.length > 0, 'The answer cites nothing.');
    const { items } = await succeed(admin.get(`/api/skill-runs/${run.id}/artifacts`));
    const answer = items.find(({ name }) => name === 'answer.json');
    keep('answer.json', await succeed(admin.get(`/api/skill-runs/${run.id}/artifacts/${answer.id}`)));
    return `"${QUESTION}" is answered from "${run.outcome.citations[0].title}".`;
  },

  async 'The event stream resumes from event 1'() {
    const all = await admin.events(run.id);
    const resumed = await admin.events(run.id, { after: 1 });
    assert.equal(resumed[0].seq, 2);
    assert.deepEqual(resumed, all.slice(1));
    keep('events.json', all);
    return `Events 2 to ${resumed.at(-1).seq} arrive once each, ending in ${resumed.at(-1).type}.`;
  },

  async "The skill's ZIP is verified and installed"() {
    const response = await customer.send('GET', `${SKILL}/download`);
    const zip = new Uint8Array(await response.arrayBuffer());
    const checksum = response.headers.get('x-checksum-sha256');
    assert.equal(sha256(zip), checksum);
    const file = keep('customer-support.zip', zip);
    const install = (digest) => vouch('skill', 'install', file, '--sha256', digest, '--to', join(folder, 'skills'));
    assert.notEqual((await install('0'.repeat(64))).code, 0, 'A wrong checksum was accepted.');
    assert.equal((await install(checksum)).code, 0);
    assert.ok(existsSync(join(folder, 'skills/customer-support/SKILL.md')));
    return `SHA-256 ${checksum.slice(0, 12)}… matches, and a wrong one is refused.`;
  },

  async 'MCP needs a key, and lists its tools'() {
    assert.equal((await product.visitor().post('/mcp', {})).status, 401);
    const { key } = await succeed(admin.post('/api/keys', { name: 'Demo', scopes: ['kb:read', 'ticket:write'] }));
    const client = new Client({ name: 'demo', version: '1.0.0' });
    const requestInit = { headers: { authorization: `Bearer ${key}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', product.url), { requestInit }));
    const { tools } = await client.listTools();
    const found = await client.callTool({ name: 'search_kb', arguments: { query: QUESTION } });
    await client.close();
    assert.equal(tools.length, 4);
    assert.ok(JSON.stringify(found.structuredContent).includes(run.outcome.citations[0].document_id));
    keep('mcp-tools.json', tools);
    return `${tools.map(({ name }) => name).join(', ')}.`;
  },

  async 'A candidate is evaluated and approved'() {
    const method = readFileSync(join(folder, 'skills/customer-support/SKILL.md'), 'utf8');
    const files = { 'SKILL.md': `${method}\nThank the customer when they have waited.\n` };
    candidate = (await succeed(admin.post(`${SKILL}/drafts`, { files }))).version;
    const path = `${SKILL}/versions/${candidate}`;
    assert.equal((await admin.post(`${path}/publish`)).status, 409, 'A draft was published unevaluated.');

    let version = await succeed(admin.post(`${path}/evaluate`));
    while (version.status === 'evaluating') {
      await sleep(200);
      version = (await succeed(admin.get(`${SKILL}/versions`))).items.find((item) => item.version === candidate);
    }
    keep('evaluation.json', version.evaluation);
    assert.ok(version.evaluation.eligible, `The gate refused it: ${JSON.stringify(version.evaluation.checks)}`);
    const { approved_by } = await succeed(admin.post(`${path}/approve`));
    return `Version ${candidate} passes ${version.evaluation.checks.length} checks, and ${approved_by} approves it.`;
  },

  async 'It is published, then rolled back'() {
    await succeed(admin.post(`${SKILL}/versions/${candidate}/publish`));
    assert.equal((await customer.ask(QUESTION)).skill_version, candidate);
    await succeed(admin.post(`${SKILL}/rollback`));
    assert.equal((await customer.ask(QUESTION)).skill_version, run.skill_version);
    keep('history.json', await succeed(admin.get(`${SKILL}/history`)));
    return `New runs use ${candidate}, and then ${run.skill_version} again.`;
  },

  async 'The review gate blocks a leaked token'() {
    const review = (name, line) =>
      vouch('review', '--diff', keep(`${name}.diff`, added('deploy.js', [line])), '--out', join(folder, name));
    assert.equal((await review('leak', `deploy('${githubToken}');`)).code, 1);
    assert.equal((await review('fixed', 'deploy(process.env.TOKEN);')).code, 0);
    const report = readFileSync(join(folder, 'leak/report.json'), 'utf8');
    assert.ok(!report.includes(githubToken), 'The report repeats the secret.');
    const [{ severity, file, line }] = JSON.parse(report).findings;
    return `${severity} at ${file}:${line} exits 1, and the fixed change exits 0.`;
  },
};

const outOfTime = sleep(LIMIT_MS, null, { ref: false }).then(() => assert.fail('The demo ran out of time.'));
try {
  for (const [index, [title, step]] of Object.entries(steps).entries()) {
    console.log(`${index + 1}. ${title}`);
    console.log(`   ✓ ${await Promise.race([step(), outOfTime])}`);
  }
  console.log(`\nAll eight steps passed. What they made is in ${folder}.`);
} catch (error) {
  console.error(`   ✗ ${error.stack}\n${product.output.stderr}`);
  process.exitCode = 1;
} finally {
  await product.stop();
}
