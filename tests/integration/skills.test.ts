import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packFolder } from '@/lib/cli/commands/skill';
import { sha256 } from '@/lib/platform/digest';
import { seedSkills } from '@/lib/skills/seed';
import { startTestRuntime } from '../support/runtime';
import { formOf, lifecycleOf, SUPPORT, zipOf } from '../support/skills';

let app;
let skill;
beforeAll(async () => {
  app = await startTestRuntime();
  skill = lifecycleOf(app.admin);
});
afterAll(() => app.stop());

const QUESTION = 'How do I reset my password?';
const serving = async (instance = app) => (await instance.admin.ask(QUESTION)).skill_version;
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());
const indexed = async () => (await app.visitor().get('/.well-known/agent-skills/index.json')).body.skills;

describe('distribution', () => {
  test('the shipped skill downloads as the very ZIP that its folder packs to', async () => {
    const response = await app.visitor().send('GET', `${SUPPORT}/download`);
    const checksum = sha256(await bytesOf(response));
    expect(response.headers.get('x-checksum-sha256')).toBe(checksum);
    expect(sha256((await packFolder('skills/customer-support')).archive)).toBe(checksum);
  });

  test('the discovery index leads to an archive with SKILL.md at its root', async () => {
    const { url, digest } = (await indexed()).find(({ name }) => name === 'customer-support');
    const archive = await bytesOf(await app.visitor().send('GET', url));
    expect(digest).toBe(`sha256:${sha256(archive)}`);
    expect(Object.keys(unzipSync(archive))).toContain('SKILL.md');
  });

  test('a skill with no manifest is published, and stays private until the operator says otherwise', async () => {
    const base = '/api/skills/greeter';
    const files = {
      'repo/SKILL.md': '---\nname: greeter\ndescription: Greets.\n---\nSay hello.',
      'repo/scripts/x.py': '',
    };
    const { body: draft } = await app.admin.post(`${base}/versions`, formOf('x.zip', zipOf(files)));
    expect((await app.admin.get(`${base}/download`)).status).toBe(404);
    const greeter = lifecycleOf(app.admin, base);
    await greeter.evaluate(draft.version);
    await greeter.act(draft.version, 'approve');
    await greeter.act(draft.version, 'publish');

    const visitor = app.visitor();
    const paths = [`${base}/download`, '/api/catalogue/greeter', '/.well-known/agent-skills/greeter/skill.zip'];
    const statuses = () => Promise.all(paths.map(async (path) => (await visitor.get(path)).status));
    expect(await statuses()).toEqual([401, 404, 404]);
    expect((await indexed()).map(({ name }) => name)).not.toContain('greeter');
    expect((await app.admin.get(`${base}/download`)).status).toBe(200);

    await app.admin.patch(base, { open_download: true });
    expect(await statuses()).toEqual([200, 200, 200]);
    expect((await visitor.post('/api/skill-runs', { skill: 'greeter', message: 'Hi' })).status).toBe(403);
  });

  test.each([
    ['something else', 'hello', /not a ZIP/],
    ["another skill's ZIP", zipOf({ 'SKILL.md': '---\nname: other\ndescription: x\n---\n' }), /holds the skill other/],
  ])('uploading %s says what is wrong', async (_, content, detail) => {
    const { status, body } = await app.admin.post(`${SUPPORT}/versions`, formOf('x.zip', content));
    expect([status, body.detail]).toEqual([422, expect.stringMatching(detail)]);
  });

  test('references load on demand, and nothing else does', async () => {
    const version = await app.runtime.skills.version('customer-support', '1.0.0');
    expect(await app.runtime.skills.readReference(version, 'references/tickets.md')).toContain('Subject');
    expect(await app.runtime.skills.readReference(version, 'evals/cases.jsonl')).toBeNull();
  });

  test('a reference that Windows saved as UTF-16 loads too', async () => {
    const files = {
      'SKILL.md': Buffer.from('---\nname: notes\ndescription: x\n---\n'),
      'references/fees.md': Buffer.from('\uFEFFThe fee is €5.', 'utf16le'),
    };
    await app.admin.post('/api/skills', formOf('notes.zip', zipSync(files)));
    const version = await app.runtime.skills.version('notes', '1.0.0');
    expect(await app.runtime.skills.readReference(version, 'references/fees.md')).toBe('The fee is €5.');
  });
});

describe('lifecycle', () => {
  test('an edit goes through evaluation, approval, publication and rollback, in that order only', async () => {
    const version = await skill.draft({ body: '\nBe brief.\n' });
    expect(version).toBe('1.0.1');
    for (const action of ['approve', 'publish']) expect((await skill.act(version, action)).status).toBe(409);
    expect(await skill.evaluate(version)).toMatchObject({ status: 'candidate', evaluation: { eligible: true } });
    expect((await skill.act(version, 'publish')).status).toBe(409);
    expect((await skill.act(version, 'approve')).body.approved_by).toBeTruthy();
    expect(await serving()).toBe('1.0.0');

    await skill.act(version, 'publish', { reason: 'Shorter replies' });
    expect(await serving()).toBe(version);
    expect((await app.visitor().get(`${SUPPORT}/download`)).status).toBe(401);
    expect((await app.visitor().get('/api/catalogue/customer-support')).body).toMatchObject({
      can_run: true,
      instructions: null,
    });

    expect((await app.admin.post(`${SUPPORT}/rollback`)).status).toBe(200);
    expect(await serving()).toBe('1.0.0');
    expect((await app.admin.get(`${SUPPORT}/history?limit=2`)).body.items).toMatchObject([
      { action: 'skill.rolled_back', detail: { from: version } },
      { action: 'skill.published', reason: 'Shorter replies' },
    ]);
  });

  test('a key that may edit can neither approve nor publish', async () => {
    const { key } = (await app.admin.post('/api/keys', { name: 'ci', scopes: ['skills:read', 'skills:write'] })).body;
    for (const action of ['approve', 'publish', 'quarantine']) {
      expect((await lifecycleOf(app.bearer(key)).act('1.0.1', action)).status).toBe(403);
    }
  });

  test('concurrent publishes leave one winner, and a quarantine holds on every instance for the next run', async () => {
    const versions = [await skill.approved(), await skill.approved()];
    const answers = await Promise.all(versions.map((version) => skill.act(version, 'publish')));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const winner = answers.find(({ status }) => status === 200).body.version;

    // An embedded database belongs to one process.
    const second = app.runtime.database.kind === 'server' ? await startTestRuntime({ database: app.database }) : null;
    const everywhere = () => Promise.all([app, second ?? app].map(serving));
    expect(await everywhere()).toEqual([winner, winner]);
    await skill.act(winner, 'quarantine');
    expect(await everywhere()).toEqual(['1.0.0', '1.0.0']);
    expect((await skill.act(winner, 'publish')).status).toBe(409);
    await second?.stop();
  });

  test('a canary is sticky, and is quarantined once it is clearly worse', async () => {
    const version = await skill.approved({ settings: { hand_over: { phrases: ['newsletter'] } } });
    await skill.act(version, 'publish', { share: 50 });
    const first = [];
    const having = (wanted) => first.filter((run) => run.skill_version === wanted);
    while (Math.min(having(version).length, having('1.0.0').length) < 20) {
      first.push(
        ...(await Promise.all(
          Array.from({ length: 8 }, () => app.admin.ask('How do I unsubscribe from the newsletter?')),
        )),
      );
      if (first.length > 8) continue;
      for (const { conversation_id, skill_version } of first) {
        expect((await app.admin.ask(QUESTION, { conversation_id })).skill_version).toBe(skill_version);
      }
    }
    await app.runtime.evals.watchCanaries();
    expect((await app.admin.get(SUPPORT)).body).toMatchObject({ published_version: '1.0.0', canary: null });
    expect((await app.admin.get(`${SUPPORT}/history`)).body.items[0]).toMatchObject({
      action: 'skill.quarantined',
      actor: 'Vouch',
      reason: expect.stringContaining('not settled'),
    });
  });

  test('an upgrade adds one draft and touches nothing else', async () => {
    const root = await mkdtemp(join(tmpdir(), 'vouch-shipped-'));
    await cp('skills/customer-support', join(root, 'customer-support'), { recursive: true });
    const file = join(root, 'customer-support/SKILL.md');
    await writeFile(file, `${await readFile(file, 'utf8')}\nNew in this release.\n`);
    const before = (await app.admin.get(`${SUPPORT}/versions`)).body.items;
    await Promise.all([seedSkills(app.runtime.db, root), seedSkills(app.runtime.db, root)]);
    await rm(root, { recursive: true });
    const [added, ...rest] = (await app.admin.get(`${SUPPORT}/versions`)).body.items;
    expect(added).toMatchObject({ status: 'draft', origin: 'shipped' });
    expect(rest).toEqual(before);
  });

  test('the editor reports problems and warnings without saving', async () => {
    const check = async (files) => (await app.admin.post(`${SUPPORT}/drafts/check`, { files })).body;
    expect((await check({ 'skill.web.json': '{"tool": []}' })).problems).toMatchObject([{ path: 'skill.web.json' }]);
    expect((await check({ '../x': '' })).problems).toHaveLength(1);
    expect(await check({ 'skill.web.json': '{"tools": ["serch_kb", "skill_refund-request"]}' })).toMatchObject({
      problems: [],
      warnings: [{ message: expect.stringContaining('serch_kb') }],
    });
  });
});
