import { Command } from 'commander';
import { commands } from './commands';

const program = new Command('vouch').description('A self-hosted customer-support agent').showHelpAfterError();
for (const register of commands) register(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  if (process.env.VOUCH_LOG_LEVEL === 'debug') console.error(error);
  process.exit(process.exitCode || 1);
}
