import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { callersOf } from '../support/client';
import { until } from './cluster';
import { freePort, isInstalled } from './programs';

export const hasNginx = isInstalled('nginx', '-v');

/** nginx as it is least kind to a stream: buffering left on, and gzip for every type. */
export async function startNginx(upstream: string) {
  const folder = mkdtempSync(join(tmpdir(), 'vouch-nginx-'));
  const port = await freePort();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${paths.join(' ')}
      gzip on; gzip_types *; gzip_proxied any; gzip_min_length 0;
      server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; } }
    }`,
  );
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  const exited = once(nginx, 'exit');
  const callers = callersOf(`http://127.0.0.1:${port}`);
  await until('nginx listens', () => callers.admin.get('/health/live').catch(() => false));
  return {
    ...callers,
    async stop() {
      nginx.kill();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
