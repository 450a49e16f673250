import type { Command } from 'commander';

const DETAILS = `
It writes to the database that DATABASE_URL or VOUCH_DATA_DIR names, whichever kind the backup came from, so it also
moves an embedded installation to a Postgres server. Stop Vouch first. A restore that fails changes nothing.`;

export function registerRestore(program: Command) {
  program
    .command('restore')
    .description('Load a backup into an empty database')
    .argument('<file>', 'a file from "vouch backup"')
    .option('--replace', 'delete the data that the database already holds', false)
    .addHelpText('after', DETAILS)
    .action(async (file: string, { replace }) => (await import('../backup')).runRestore(file, replace));
}
