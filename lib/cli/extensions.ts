import { register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { StartError } from '@/db/client';
import { packageRoot } from '@/lib/platform/paths';
import { describeIssues } from '@/lib/protocol/errors';
import { toolEffect } from '@/lib/protocol/run';
import { scope } from '@/lib/protocol/scopes';
import type { Extensions } from '@/lib/runtime/runtime';

/** The module is plain JavaScript, and a misspelt `effect` would let a write be sent twice. */
const tool = z.object({
  name: z.string().regex(/^[\w-]{1,64}$/, 'Use at most 64 letters, digits, hyphens and underscores.'),
  spec: z.object({}, 'Make the tool with defineTool.'),
  scope,
  risk: z.enum(['low', 'high']),
  effect: toolEffect.exclude(['skill']),
  run: z.function(),
});
const exported = z.object({ default: z.object({ tools: z.array(tool).optional() }) });

/** Wherever the module is kept, its `import … from 'vouch'` gets the copy that is running. */
function provideLibrary() {
  const library = JSON.stringify(pathToFileURL(join(packageRoot, 'dist/lib/runtime/library.js')));
  const hook = `export const resolve = (name, context, next) => next(name === 'vouch' ? ${library} : name, context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}

export async function loadExtensions(file: string | undefined): Promise<Extensions> {
  if (!file) return {};
  provideLibrary();
  const loaded = await import(pathToFileURL(file).href).catch((error) => {
    throw new StartError(`The module in VOUCH_EXTENSIONS cannot be loaded: ${error.message}`);
  });
  const { error } = exported.safeParse({ ...loaded });
  if (error) throw new StartError(`The module in VOUCH_EXTENSIONS cannot be used. ${describeIssues(error)}`);
  return loaded.default;
}
