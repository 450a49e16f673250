import type { Platform } from '@/lib/platform/platform';
import type { Tool } from '@/lib/tools/tool';
import type { Runtime } from './runtime';

export async function wireToolbox(_platform: Platform, { builtIn }: Pick<Runtime, 'knowledge'> & { builtIn: Tool[] }) {
  return { find: (name: string) => builtIn.find((tool) => tool.name === name) };
}
