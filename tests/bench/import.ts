// Imports a corpus through the API, at its own size and at ten times that, while a customer chats.
// Usage: tsx tests/bench/import.ts <folder with corpus.jsonl and dev.jsonl> [embedded|server] [jsonl|zip]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { zipOf } from '../support/documents';
import { importFiles, jsonLines } from '../support/imports';
import { startProduct } from '../support/product';
import { quantile } from './retrieval-sets';

const [folder, kind = 'embedded', form = 'jsonl'] = process.argv.slice(2);
const rowsOf = (name) =>
  readFileSync(join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const corpus = rowsOf('corpus.jsonl');
const questions = rowsOf('dev.jsonl').map((row) => row.question);

const megabytes = (pid, field) =>
  Math.round(Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`${field}:\\s+(\\d+)`))[1]) / 1024);

const cpuSeconds = (pid) => {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
};

/** Each copy differs a little, so that nothing is saved by its being the same. */
function filesOf(copies) {
  const rows = Array.from({ length: copies }, (_, copy) =>
    corpus.map((row) => ({ ...row, id: `${row.id}-${copy}`, title: `${row.title} ${copy}` })),
  ).flat();
  if (form === 'jsonl') return { 'corpus.jsonl': jsonLines(rows) };
  return {
    'corpus.zip': zipOf(Object.fromEntries(rows.map((row) => [`${row.id}.md`, `# ${row.title}\n\n${row.text}`]))),
  };
}

async function chatWhile(product, busy) {
  const turns = [];
  while (busy(turns.length)) {
    const start = performance.now();
    await product.admin.ask(questions[turns.length % questions.length]);
    turns.push(performance.now() - start);
    await sleep(100);
  }
  return turns;
}

async function measure(copies) {
  const files = filesOf(copies);
  const product = await startProduct({ kind: kind as any, pages: false });
  try {
    const idle = (await chatWhile(product, (turns) => turns < 15)).slice(5);
    const memoryBefore = megabytes(product.child.pid, 'VmRSS');
    let memory = memoryBefore;
    const sampler = setInterval(() => (memory = Math.max(memory, megabytes(product.child.pid, 'VmRSS'))), 50);
    const cpuBefore = cpuSeconds(product.child.pid);
    let importing = true;
    const chatting = chatWhile(product, () => importing);
    const start = performance.now();
    const result = await importFiles(product.admin, files);
    const { body } = await product.admin.post('/api/knowledge/search', { query: corpus.at(-1).title });
    const seconds = (performance.now() - start) / 1000;
    importing = false;
    clearInterval(sampler);
    const turns = await chatting;
    if (result.status !== 'ready' || body.hits.length === 0) throw new Error(`The import failed: ${result.error}`);
    return {
      size: `${copies}x`,
      articles: result.documents,
      'searchable after, s': Number(seconds.toFixed(1)),
      'CPU with chat, s': Number((cpuSeconds(product.child.pid) - cpuBefore).toFixed(1)),
      'added memory, MB': memory - memoryBefore,
      'idle turn p50, ms': quantile(idle, 0.5),
      'turn meanwhile p50, ms': quantile(turns, 0.5),
      'p95, ms': quantile(turns, 0.95),
      'slowest, ms': quantile(turns, 1),
    };
  } finally {
    await product.stop();
  }
}

console.table([await measure(1), await measure(10)]);
