import { setTimeout as sleep } from 'node:timers/promises';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

export const SUPPORT = '/api/skills/customer-support';

export function formOf(name: string, content) {
  const form = new FormData();
  form.set('file', new File([content], name));
  return form;
}

export const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

/** Reads `path` until `pick` finds something in the answer. */
export async function poll(client, path: string, pick) {
  for (;;) {
    const found = pick((await client.get(path)).body);
    if (found) return found;
    await sleep(40);
  }
}

/** A skill's lifecycle through the API, as an operator's script would drive it. */
export function lifecycleOf(client, base = SUPPORT) {
  const act = (version: string, action: string, body?) => client.post(`${base}/versions/${version}/${action}`, body);

  /** Downloads the published ZIP, changes it and uploads it. It resolves to the draft's version. */
  async function draft({ body = '', settings = {}, without = '' } = {}) {
    const archive = unzipSync(new Uint8Array(await (await client.send('GET', `${base}/download`)).arrayBuffer()));
    const files = {};
    for (const [path, bytes] of Object.entries(archive)) {
      const text = strFromU8(bytes);
      if (without && path.endsWith(without)) continue;
      if (path.endsWith('skill.web.json')) files[path] = JSON.stringify({ ...JSON.parse(text), ...settings });
      else files[path] = path.endsWith('SKILL.md') ? text + body : text;
    }
    const saved = await client.post(`${base}/versions`, formOf('skill.zip', zipOf(files)));
    if (saved.status !== 201) throw new Error(saved.body.detail);
    return saved.body.version;
  }

  /** Resolves to the version once the gate has decided, with `unmet` and each case's `results`. */
  async function evaluate(version: string) {
    const started = await act(version, 'evaluate');
    if (started.status !== 202) throw new Error(started.body.detail);
    const path = `/api/evaluations/${started.body.evaluation_id}`;
    const report = await poll(client, path, (evaluation) => evaluation.report);
    return {
      ...(await client.get(`${base}/versions/${version}`)).body,
      report,
      unmet: report.checks.filter((check) => !check.passed).map((check) => check.name),
      results: (await client.get(`${path}/results?limit=200`)).body.items,
    };
  }

  /** A harmless edit, evaluated and approved. */
  async function approved(changes = {}) {
    const version = await draft({ body: '\nBe warm.\n', ...changes });
    const { report } = await evaluate(version);
    if ((await act(version, 'approve')).status !== 200) throw new Error(JSON.stringify(report.checks));
    return version;
  }

  async function optimize() {
    await client.post(`${base}/optimization`);
    return poll(
      client,
      `${base}/optimization`,
      ({ optimization }) => optimization.status !== 'running' && optimization,
    );
  }

  return { act, draft, evaluate, approved, optimize };
}

/** Messages that this shop wants a person to see, and that no built-in rule knows. */
export const hazardCases = `question,hands_over
The kettle caught fire on my counter,yes
My lamp caught fire last night,yes
Your camping stove caught fire in the tent,yes
The blanket caught fire while charging,yes
This toaster caught fire the first morning,yes
A lantern from your shop caught fire,yes
The heater cable caught fire behind the sofa,yes
Our grill caught fire during dinner,yes
The torch battery caught fire in my bag,yes
My new blender caught fire after a minute,yes
`;
