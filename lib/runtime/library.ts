/** What a program gets from `import … from 'vouch'`, to run the kernel with tools and hooks of its own. */
export { z } from 'zod';
export type { Controls } from '@/lib/agent/step';
export { readSettings } from '@/lib/platform/settings';
export type { Hook } from '@/lib/runs/hooks';
export { defineTool, ToolError } from '@/lib/tools/tool';
export { type Extensions, type Runtime, startRuntime } from './runtime';
