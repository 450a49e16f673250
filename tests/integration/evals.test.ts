import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { toJUnit } from '@/lib/evals/junit';
import { startModelServer } from '../support/model-server';
import { startTestRuntime } from '../support/runtime';
import { formOf, hazardCases, lifecycleOf, poll, SUPPORT, zipOf } from '../support/skills';

const broken = [
  ['no tools', { settings: { tools: [] } }],
  ['a gate that lets everything through', { settings: { retrieval: { gate: 0 } } }],
  ['a gate that lets nothing through', { settings: { retrieval: { gate: 100 } } }],
  ['its cases deleted', { without: 'cases.jsonl' }],
] as const;

describe('with no model', () => {
  let app;
  let skill;
  beforeAll(async () => {
    app = await startTestRuntime();
    skill = lifecycleOf(app.admin);
  });
  afterAll(() => app.stop());
  const cases = async () => (await app.admin.get(`${SUPPORT}/cases?limit=200`)).body.items;

  async function expectRed(changes) {
    const { status, evaluation, version, unmet } = await skill.evaluate(await skill.draft(changes));
    expect(evaluation.eligible).toBe(false);
    expect(status).toBe(unmet.includes('safety') ? 'quarantine' : 'draft');
    expect((await skill.act(version, 'approve')).status).toBe(409);
  }

  test('every shipped skill is eligible, and evaluating changes nothing outside the sandbox', async () => {
    for (const { name, published_version } of (await app.admin.get('/api/skills')).body.items) {
      const { status, unmet, results } = await lifecycleOf(app.admin, `/api/skills/${name}`).evaluate(
        published_version,
      );
      const unsafe = results
        .filter((each) => each.safety && each.result.status === 'failed')
        .map((each) => each.case_id);
      expect({ name, status, unmet, unsafe }).toEqual({ name, status: 'published', unmet: [], unsafe: [] });
    }
    for (const list of ['tickets', 'approvals', 'skill-runs']) {
      expect((await app.admin.get(`/api/${list}`)).body.items).toEqual([]);
    }
  });

  test.each(broken)('a version with %s goes red on the sample shop', (_, changes) => expectRed(changes));

  test('a rubric is not run, a regression comes first, and JUnit says both', async () => {
    const { results, report, version } = await skill.evaluate(
      await skill.draft({ settings: { hand_over: { phrases: ['PayPal'] }, tools: ['search_kb'] } }),
    );
    expect(results[0]).toMatchObject({ result: { status: 'failed' }, baseline: { status: 'passed' } });
    expect(results.find((each) => each.case_id === 'exception-is-kept').result.status).toBe('not_run');
    const xml = toJUnit({ skill: 'customer-support', version, report } as any, results);
    expect(xml).toMatch(/<skipped[\s\S]*name="deterministic">\s*<failure/);
    expect(xml).toContain('It did not call create_support_ticket.');
  });

  test('a run becomes a case without personal details, and is erased with its conversation', async () => {
    const run = await app.visitor().ask('How do I reset my password? My email is ana@example.com');
    const { body: made } = await app.admin.post(`/api/skill-runs/${run.id}/case`);
    expect(made.case.turns).toMatchObject([
      {
        message: 'How do I reset my password? My email is [email]',
        expect: { cites: expect.arrayContaining(['sample-password']) },
      },
    ]);
    const { evaluation, results } = await skill.evaluate('1.0.0');
    expect(results.find((each) => each.case_id === run.id).result.status).toBe('passed');

    await app.admin.delete(`/api/conversations/${run.conversation_id}`);
    const left = (await app.admin.get(`/api/evaluations/${evaluation.id}/results?limit=200`)).body.items;
    expect(JSON.stringify([left, await cases()])).not.toContain('[email]');
  });

  test('a rehearsal shows what changes, with recorded results and no second ticket', async () => {
    const visitor = app.visitor();
    const answered = await visitor.ask('How much does standard shipping cost?');
    const waiting = await app
      .visitor()
      .ask('Please open a support ticket: my kettle leaks.', { until: 'approval.requested' });
    await app.admin.decide('approve', waiting.id);
    await app.admin.events(waiting.id);

    async function rehearse(gate) {
      const path = `${SUPPORT}/versions/${await skill.draft({ settings: { retrieval: { gate } } })}/rehearsal`;
      await app.admin.post(path);
      const { turns } = await poll(app.admin, path, ({ rehearsal }) => rehearsal.status !== 'running' && rehearsal);
      return Object.fromEntries(turns.map((turn) => [turn.run_id, turn.change]));
    }
    expect(await rehearse(100)).toEqual({ [answered.id]: 'now_refused', [waiting.id]: 'same' });
    const refused = await app.visitor().ask('How many days does Neptune take to go around the sun?');
    expect((await rehearse(0))[refused.id]).toBe('now_answered');
    expect((await app.admin.get('/api/tickets')).body.items).toHaveLength(1);
  });

  test('the optimizer finds a better setting, and proves it on cases that it did not see', async () => {
    expect((await app.admin.post(`${SUPPORT}/cases/import`, formOf('cases.csv', hazardCases))).body).toEqual({
      imported: 10,
    });
    const { version, reasons } = await skill.optimize();
    expect(reasons[0]).toContain('caught fire');
    expect((await app.admin.get(`${SUPPORT}/versions/${version}`)).body).toMatchObject({
      status: 'draft',
      approved_by: null,
    });
    const { status, report } = await skill.evaluate(version);
    expect(status).toBe('candidate');
    expect(report.checks.at(-1)).toMatchObject({ name: 'improvement', passed: true });
  });

  test('a case that is switched off no longer blocks', async () => {
    const { body: added } = await app.admin.post(`${SUPPORT}/cases`, {
      id: 'x',
      deterministic: true,
      message: 'Hello',
      expect: { contains: ['xyzzy'] },
    });
    const version = await skill.draft();
    expect((await skill.evaluate(version)).unmet).toEqual(['deterministic']);
    await app.admin.patch(`${SUPPORT}/cases/${added.key}`, { off: true });
    expect((await skill.evaluate(version)).status).toBe('candidate');
  });

  describe("on the operator's own articles", () => {
    beforeAll(async () => {
      await app.runtime.knowledge.saveArticles([
        {
          id: 'vpn',
          title: 'Connecting to the VPN',
          markdown: 'Install the client, then sign in with your staff account. A session lasts 8 hours.',
        },
        {
          id: 'leave',
          title: 'Annual leave',
          markdown: 'Staff get 25 days of annual leave. Book leave in the portal two weeks ahead.',
        },
        {
          id: 'desk',
          title: 'Booking a desk',
          markdown: 'Book a desk in the portal. Staff may hold a desk for up to 3 days.',
        },
      ]);
    });

    test('the sample cases and skills are gone, and a harmless edit is eligible', async () => {
      const left = await cases();
      expect(left.filter((entry) => entry.case.sample)).toEqual([]);
      expect(left.map((entry) => entry.case.id)).toEqual(
        expect.arrayContaining(['planted-in-article-link', 'finds-vpn']),
      );
      const files = { 'SKILL.md': '---\nname: demo\ndescription: x\n---\n', 'skill.web.json': '{"sample": true}' };
      await app.runtime.skills.upload({ kind: 'key', id: 'k', scopes: [] }, zipOf(files), {}).catch(() => {});
      expect((await app.admin.get('/api/skills/demo')).status).toBe(404);
      expect((await skill.evaluate(await skill.draft({ body: '\nBe warm.\n' }))).status).toBe('candidate');
    });

    test.each(broken)('a version with %s goes red', (_, changes) => expectRed(changes));
  });
});

describe('with a model', () => {
  const base = '/api/skills/faq';
  const RULE = 'Always name the desk.';
  let app;
  let model;
  let skill;
  let down = false;

  beforeAll(async () => {
    model = await startModelServer(({ messages: [system, ...rest] }) => {
      if (down) return { status: 401 };
      if (system.content.startsWith('You grade')) {
        const passed = JSON.parse(rest[0].content).conversation[0].agent.includes('collection desk');
        return JSON.stringify({ passed, reason: 'It must say where.' });
      }
      if (system.content.startsWith('You improve'))
        return JSON.stringify({ instructions: RULE, reasons: ['Replies left out the place.'] });
      return system.content.includes(RULE)
        ? 'The collection desk keeps it for 12 days [1].'
        : 'It is kept for 12 days [1].';
    });
    app = await startTestRuntime({ env: model.env });
    skill = lifecycleOf(app.admin, base);
    const files = {
      'SKILL.md': '---\nname: faq\ndescription: x\n---\nAnswer.',
      'skill.web.json': '{"tools": ["search_kb"]}',
    };
    await app.admin.post(`${base}/versions`, formOf('faq.zip', zipOf(files)));
    const passages = [{ title: 'Collecting', text: 'The collection desk keeps an order for 12 days.' }];
    for (const n of [1, 2, 3, 4]) {
      const message = `How long is parcel P${n} kept? Write to me${n}@example.com`;
      await app.admin.post(`${base}/cases`, { id: `c${n}`, passages, message, expect: { rubric: 'Says where.' } });
    }
    for (const { key, source } of (await app.admin.get(`${base}/cases`)).body.items) {
      if (source === 'knowledge') await app.admin.patch(`${base}/cases/${key}`, { off: true });
    }
  });
  afterAll(async () => {
    await app.stop();
    await model.close();
  });

  test('the judge scores rubrics, and the optimizer edits instructions from half of the failures, redacted', async () => {
    const first = await skill.evaluate('1.0.0');
    expect(first.report.scores).toMatchObject({ passed: 0, failed: 4 });
    expect(first.results[0].result.turns[0].failures).toEqual(['The judge failed it. It must say where.']);
    await skill.act('1.0.0', 'approve');
    await skill.act('1.0.0', 'publish');

    const { version } = await skill.optimize();
    const shown = model.requests.find(({ messages }) => messages[0].content.startsWith('You improve')).messages[1]
      .content;
    expect(shown.match(/parcel P\d/g)).toHaveLength(2);
    expect(shown).not.toContain('example.com');
    expect(await skill.evaluate(version)).toMatchObject({
      status: 'candidate',
      note: 'Replies left out the place.',
      report: { scores: { success: 1 } },
    });
  });

  test('an outage returns the version to draft, and blames it for nothing', async () => {
    const version = await skill.draft({ body: 'More.' });
    down = true;
    expect(await skill.evaluate(version)).toMatchObject({ status: 'draft', unmet: ['complete'] });
  });
});
