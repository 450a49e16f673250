import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

/** Sends files, given as `{ name: content }`, and resolves to the import's id. */
export async function startImport(client, files, fields = {}) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, String(value));
  for (const [name, content] of Object.entries(files)) form.append('file', new File([content as any], name));
  const { status, body } = await client.post('/api/knowledge/imports', form);
  if (status !== 202) throw new Error(`The import did not start: ${JSON.stringify(body)}`);
  return body.id;
}

export async function importEnded(client, id) {
  while (true) {
    const { body } = await client.get(`/api/knowledge/imports/${id}`);
    if (body.status !== 'running') return body;
    await sleep(25);
  }
}

export const importFiles = async (client, files, fields = {}) =>
  importEnded(client, await startImport(client, files, fields));

/** A site on loopback. `pages` maps a path to its text or to `{ status, headers, body }`, and may change at any time. */
export async function startSite(pages) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const path = request.url ?? '';
    requests.push(path);
    const page = pages[path] ?? { status: 404 };
    const { status = 200, headers = {}, body = '' } = typeof page === 'string' ? { body: page } : page;
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as any;
  return { url: `http://127.0.0.1:${port}`, port, pages, requests, close: () => server.close().closeAllConnections() };
}
