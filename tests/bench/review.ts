// Reviews the latest commits of git repositories with the rules alone, and lists what would have been blocked.
// Usage: tsx tests/bench/review.ts COMMITS_EACH REPOSITORY...
import { execFileSync } from 'node:child_process';
import { blocks } from '@/lib/protocol/review';
import { reviewDiff } from '@/lib/review/review';

const [count, ...repositories] = process.argv.slice(2);
const totals = { commits: 0, passed: 0, blocked: 0, incomplete: 0, advice: 0, added_lines: 0 };

for (const repository of repositories) {
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  for (const commit of git('rev-list', '--no-merges', `--max-count=${count}`, 'HEAD').trim().split('\n')) {
    const report = await reviewDiff(git('show', '--format=', '--find-renames', commit));
    totals.commits++;
    totals[report.verdict]++;
    totals.added_lines += report.added_lines;
    totals.advice += report.findings.filter((finding) => !blocks(finding)).length;
    for (const { severity, file, line, rule, quote } of report.findings.slice(0, 3)) {
      console.log(commit.slice(0, 8), severity, rule, `${file}:${line}`, quote.slice(0, 80));
    }
    for (const { file, reason } of report.unread) console.log(commit.slice(0, 8), 'unread', file, reason);
  }
}
console.log(totals);
