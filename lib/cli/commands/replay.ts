import type { Command } from 'commander';
import type { RunEvent } from '@/lib/protocol/events';
import { connect, type ServerOptions, withServerOptions } from '../client';

function summaryOf(event: RunEvent): string {
  if (event.type === 'retrieval.completed') return `${event.payload?.passages.length ?? 0} passages`;
  if (event.type === 'model.completed')
    return [event.model, ...event.calls.map(({ tool }) => `calls ${tool}`)].join(', ');
  if (event.type === 'validation.failed') return event.codes.join(', ');
  if (event.type === 'approval.resolved') return event.decision;
  if ('stop_reason' in event) return event.stop_reason;
  return 'tool' in event ? event.tool : '';
}

async function replay(id: string, options: ServerOptions & { jsonl?: boolean }) {
  const { replayRun } = await import('@/lib/protocol/api/runs');
  const { events, divergence } = await connect(options)(replayRun, { params: { id } });
  for (const event of events) {
    const line = `${String(event.seq).padStart(4)}  ${event.type.padEnd(20)} ${summaryOf(event)}`.trimEnd();
    console.log(options.jsonl ? JSON.stringify(event) : event.seq === divergence?.seq ? `${line}  <- diverges` : line);
  }
  console.error(divergence ? `First divergence, at event ${divergence.seq}: ${divergence.detail}` : 'No divergence.');
  if (divergence) process.exitCode = 1;
}

export function registerReplay(program: Command) {
  withServerOptions(program.command('replay'))
    .description('Execute a past run again against its recorded results')
    .addHelpText('after', '\nIt exits with 1 at a divergence.')
    .argument('<run>', "the run's id")
    .option('--jsonl', 'print the events as JSON Lines')
    .action(replay);
}
