import { scopesOf } from '@/lib/policy/principals';
import { manifest } from '@/lib/protocol/skill';
import { startModelServer } from './model-server';
import { startTestRuntime } from './runtime';

/** A promise that a test settles by hand, to hold a model or a tool at a chosen point. */
export function latch() {
  let open: (value?: any) => void = () => {};
  const opened = new Promise<any>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export const calling = (name: string, input: unknown) => ({ calls: [{ name, arguments: input }] });

/** The runtime on a strict scripted provider, with skills made on the spot. `play` sets the provider's next replies. */
export async function startScriptedAgent(options = {}) {
  let replies: any[] = [];
  const model = await startModelServer((request) => {
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    return typeof reply === 'function' ? reply(request) : reply;
  });
  const app = await startTestRuntime({ ...options, env: model.env });
  const { runs, skills } = app.runtime;
  const principal = { kind: 'key' as const, id: 'admin', scopes: scopesOf.visitor };

  // These versions skip the lifecycle, which has tests of its own.
  const made = new Map();
  const { version } = skills;
  skills.version = async (name, wanted) => made.get(wanted) ?? version(name, wanted);

  async function start(message: string, { settings = {}, ...request }: any = {}) {
    const tools = ['search_kb', 'get_article', 'create_support_ticket', 'get_ticket_status'];
    const skill = {
      name: 'test',
      version: `0.0.${made.size}`,
      description: '',
      instructions: 'Help the customer.',
      references: [],
      manifest: manifest.parse({ tools, ...settings }),
    };
    made.set(skill.version, skill);
    return runs.start(principal, { skill, message, ...request });
  }

  /** Waits for the end, or for an event, and gives the run with its events so far. */
  async function reach(id: string, until = '') {
    const events = await app.admin.events(id, { until });
    const of = (type: string) => events.filter((event) => event.type === type);
    return { ...(await app.admin.get(`/api/skill-runs/${id}`)).body, events, of };
  }

  return {
    ...app,
    model,
    start,
    reach,
    ask: async (message: string, { until, ...request }: any = {}) => reach((await start(message, request)).id, until),
    play(...script) {
      replies = script;
      model.requests.length = 0;
    },
    async stop() {
      await app.stop();
      await model.close();
    },
  };
}
