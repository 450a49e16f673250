import type { Command } from 'commander';
import type { CustomerEvent } from '@/lib/protocol/customer-view';
import { connect, type ServerOptions, withServerOptions } from '../client';

interface Options extends ServerOptions {
  skill: string;
  conversation?: string;
  json?: boolean;
}

async function ask(message: string, options: Options) {
  const { getRun, startRun, streamRun } = await import('@/lib/protocol/api/runs');
  const { EventSourceParserStream } = await import('eventsource-parser/stream');
  const call = connect(options);
  const { id } = await call(startRun, {
    body: { skill: options.skill, message, conversation_id: options.conversation },
  });

  let after = '0';
  let run = await call(getRun, { params: { id } });
  while (!run.finished_at) {
    const { body } = await call(streamRun, { params: { id }, query: { view: 'customer', after } });
    const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    try {
      for await (const { id: seq, data } of events ?? []) {
        after = seq ?? after;
        const { type } = JSON.parse(data) as CustomerEvent;
        if (type === 'approval.requested' || type === 'child.waiting')
          console.error('Waiting for staff to approve an action…');
      }
    } catch {
      console.error(`The connection broke. Resuming run ${id}.`);
    }
    run = await call(getRun, { params: { id } });
  }

  if (run.status !== 'succeeded') process.exitCode = 1;
  if (options.json) return console.log(JSON.stringify(run, null, 2));
  console.log(run.outcome?.text || `The run ended with no answer (${run.stop_reason}).`);
  const sources = run.outcome?.citations.map(({ n, title, document_id }) => `[${n}] ${title} (${document_id})`) ?? [];
  if (sources.length > 0) console.log(`\n${sources.join('\n')}`);
  console.error(`\nRun ${run.id}, conversation ${run.conversation_id}`);
}

export function registerAsk(program: Command) {
  withServerOptions(program.command('ask'))
    .description('Ask a running server a question, and print the answer with its sources')
    .argument('<message...>')
    .option('--skill <name>', 'the skill to run', 'customer-support')
    .option('--conversation <id>', 'continue a conversation; needs the key that started it')
    .option('--json', 'print the whole run as JSON')
    .action((words: string[], options: Options) => ask(words.join(' '), options));
}
