import { Command } from 'commander';
import { version } from '@/package.json';
import { commands } from './commands';
import { messageOf } from './error-message';

const program = new Command('vouch')
  .description('A self-hosted customer-support agent')
  .version(version)
  .helpCommand('help [command]', 'Show the help for a command')
  .showHelpAfterError();
for (const register of commands) register(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(messageOf(error));
  if (process.env.VOUCH_LOG_LEVEL === 'debug') console.error(error);
  process.exit(process.exitCode || 1);
}
