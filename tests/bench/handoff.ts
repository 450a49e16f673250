/**
 * Measures hand-over detection: tsx tests/bench/handoff.ts DATA [--show]
 * DATA holds handoff/dev.jsonl, with rows {text, needs_human, source}. Every other DATA/<set>/dev.jsonl, with rows
 * {question}, counts as ordinary questions. --show prints each miss and false alarm.
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { detectHandover } from '@/lib/desk/detection/detect';

const [folder, show] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx tests/bench/handoff.ts DATA [--show]');

const messages = readdirSync(folder)
  .map((set) => ({ set, file: join(folder, set, 'dev.jsonl') }))
  .filter(({ file }) => existsSync(file))
  .flatMap(({ set, file }) =>
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map((row) => ({ set: row.source ?? set, text: row.text ?? row.question, needsHuman: row.needs_human === true })),
  );

const started = performance.now();
const results = messages.map((message) => ({ ...message, reason: detectHandover(message.text) }));
const microseconds = ((performance.now() - started) * 1000) / messages.length;

const share = (rows) => {
  const flagged = rows.filter((row) => row.reason).length;
  return rows.length ? `${flagged}/${rows.length} (${((100 * flagged) / rows.length).toFixed(1)}%)` : '';
};
console.table(
  [...new Set(results.map((row) => row.set))].map((set) => ({
    set,
    found: share(results.filter((row) => row.set === set && row.needsHuman)),
    'false alarms': share(results.filter((row) => row.set === set && !row.needsHuman)),
  })),
);
console.log(`${microseconds.toFixed(0)} µs a message`);

if (show) {
  for (const row of results.filter(({ reason, needsHuman }) => Boolean(reason) !== needsHuman)) {
    console.log(row.set, row.reason ?? 'missed', row.text);
  }
}
