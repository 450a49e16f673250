import type { Command } from 'commander';

export function registerResetPassword(program: Command) {
  program
    .command('reset-password')
    .description("Print a one-time link that sets a member's password")
    .addHelpText('after', '\nOn the embedded database, stop Vouch first.')
    .argument('<email>', "the member's email address")
    .action(async (email: string) => {
      const { readSettings } = await import('@/lib/platform/settings');
      const { openConfiguredDatabase } = await import('@/lib/platform/platform');
      const { rescueLink } = await import('@/lib/auth/links');
      const settings = readSettings(process.env);
      const database = await openConfiguredDatabase(settings);
      const link = await rescueLink(database.db, email).finally(() => database.close());
      const origin = settings.VOUCH_PUBLIC_URL ?? `http://127.0.0.1:${settings.PORT}`;
      console.log(`With Vouch running, open this one-time link within a day:\n  ${new URL(link, origin)}`);
    });
}
