import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const hasServer = Boolean(process.env.TEST_DATABASE_URL);
const only = process.env.VOUCH_TEST_DB;

const suite = (name: string, folder: string, database?: string) => ({
  extends: true as const,
  test: { name, include: [`tests/${folder}/**/*.test.ts`], env: database ? { VOUCH_TEST_DB: database } : {} },
});

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    maxWorkers: 2,
    projects: [
      suite('unit', 'unit'),
      ...(only === 'server' ? [] : [suite('embedded', 'integration', 'embedded')]),
      ...(hasServer && only !== 'embedded'
        ? [suite('server', 'integration', 'server'), suite('faults', 'faults', 'server')]
        : []),
    ],
  },
});
