// Times an evaluation, a rehearsal and the optimizer at the usual size and at ten times that, with the quoting model.
// Usage: tsx tests/bench/evals.ts [SIZE...]
import { startTestRuntime } from '../support/runtime';
import { formOf, lifecycleOf, poll, SUPPORT } from '../support/skills';

const app = await startTestRuntime();
const skill = lifecycleOf(app.admin);
const questions = ['How long is the warranty', 'Can I pay with PayPal', 'Who won the cup', 'How do I track my order'];
const question = (n: number) => `${questions[n % questions.length]} (${n})?`;

async function time(label: string, work) {
  const began = performance.now();
  await work();
  console.log(`${label}: ${Math.round(performance.now() - began)} ms`);
}

let conversations = 0;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50, 500];
for (const size of sizes) {
  const rows = Array.from({ length: size }, (_, n) => `${question(n)},yes`);
  const file = formOf('cases.csv', ['question,answers', ...rows].join('\n'));
  await time(`Import ${size} cases`, () => app.admin.post(`${SUPPORT}/cases/import`, file));
  const version = await skill.draft();
  await time(`Evaluate two versions on those and the shipped cases`, () => skill.evaluate(version));
  await time('Optimize', skill.optimize);
  while (conversations < size) await app.admin.ask(question(conversations++));
  const path = `${SUPPORT}/versions/${version}/rehearsal`;
  await time(`Rehearse ${size} conversations`, async () => {
    await app.admin.post(path, { conversations: size });
    await poll(app.admin, path, ({ rehearsal }) => rehearsal.status !== 'running');
  });
}
await app.stop();
