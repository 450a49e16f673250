import type { Command } from 'commander';
import { withServerOptions } from '../client';

export function registerImport(program: Command) {
  withServerOptions(program.command('import'))
    .description('Import files, folders, ZIPs or a help centre as articles')
    .argument('<what...>', 'files, folders, or the address of a site or sitemap')
    .option('--internal', 'keep the articles from customers')
    .option('--every <hours>', 'how often to sync a site again, or "never" (default: 24)')
    .action(async (targets, options) => (await import('../import-files')).importAll(targets, options));
}
