import { createHash } from 'node:crypto';

/** Secrets are made up at run time, so that no scanner finds one in this repository. */
export const fakeSecret = (length: number) =>
  ['a', 'b']
    .map((part) => createHash('sha512').update(`${part}${length}`).digest('base64'))
    .join('')
    .replace(/[^a-z0-9]/gi, '')
    .slice(0, length);

export const githubToken = `ghp_${fakeSecret(36)}`;

export const CONFLICT = ['<<<<<<< HEAD', 'limit = 10', '=======', 'limit = 20', '>>>>>>> feature/limits'];

/** The diff that adds a file with these lines. */
export const added = (path: string, lines: string[]) =>
  [
    `diff --git a/${path} b/${path}`,
    '--- /dev/null',
    `+++ b/${path}`,
    `@@ -0,0 +1,${lines.length} @@`,
    ...lines.map((line) => `+${line}`),
    '',
  ].join('\n');
