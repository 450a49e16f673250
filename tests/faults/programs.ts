import { spawnSync } from 'node:child_process';
import { type AddressInfo, createServer } from 'node:net';

export const isInstalled = (program: string, flag: string) => spawnSync(program, [flag]).status === 0;

/** For programs that cannot be told to pick a port themselves. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address() as AddressInfo;
  await new Promise((closed) => server.close(closed));
  return port;
}
