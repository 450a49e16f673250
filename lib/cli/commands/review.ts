import { type Command, Option } from 'commander';

const DETAILS = `
It needs no server or database. With OPENAI_API_KEY, OPENAI_BASE_URL or DEEPSEEK_API_KEY set, a model reviews too.
In a GitLab merge-request pipeline, VOUCH_GITLAB_TOKEN makes it keep one note on the merge request.

Exit status: 0 passed, 1 blocked by a P0 or P1 finding, 2 could not review.`;

export function registerReview(program: Command) {
  program
    .command('review')
    .description('Review a diff, write reports, and fail on serious findings')
    .addOption(new Option('--diff <file>', 'a unified diff, or - for standard input').conflicts('base'))
    .option('--base <commit>', 'review HEAD against this commit (default: CI_MERGE_REQUEST_DIFF_BASE_SHA)')
    .option('--out <folder>', 'where to write the reports', 'vouch-review')
    .option('--skill <folder>', 'a code-review skill of your own, whose SKILL.md instructs the model')
    .addHelpText('after', DETAILS)
    // A mistake on the command line must not look like a finding.
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
    .action(async (options) => {
      process.exitCode = 2;
      process.exitCode = await (await import('../review')).runReview(options);
    });
}
