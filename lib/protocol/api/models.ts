import { z } from 'zod';
import { endpoint } from '../endpoint';

export const slotName = z.enum(['chat', 'judge', 'summary', 'embedding']);
export type SlotName = z.infer<typeof slotName>;

export const providerDefaults = {
  openai: { baseUrl: 'https://api.openai.com/v1', model: 'gpt-4.1-mini' },
  deepseek: { baseUrl: 'https://api.deepseek.com', model: 'deepseek-v4-flash' },
  compatible: { baseUrl: '', model: '' },
};
export const DEFAULT_EMBEDDING_MODEL = 'text-embedding-3-small';

/** `environment` uses the address and key of the server's environment, with the model and prices given here. */
export const provider = z.enum(['openai', 'deepseek', 'compatible', 'environment']);
export type Provider = z.infer<typeof provider>;

const dollars = z.number().min(0).max(100_000);
/** Dollars for a million tokens. */
export const price = z.object({ input: dollars, output: dollars });
export type Price = z.infer<typeof price>;

const baseUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https address', abort: true })
  .max(500)
  .refine((address) => !/[@?#]/.test(address), 'must hold no user name, password or query')
  .transform((address) => address.replace(/\/+$/, '').replace(/\/(?:chat\/completions|embeddings)$/, ''));

export const connectionInput = z
  .strictObject({
    provider,
    model: z.string().trim().min(1).max(200),
    /** Only for `compatible`. */
    base_url: baseUrl.optional(),
    /** Left out, the stored key is kept for as long as the address stays the same. Empty, it is removed. */
    api_key: z
      .string()
      .trim()
      .max(4000)
      .regex(/^[!-~]*$/, 'must hold only letters, digits and punctuation')
      .optional(),
    price: price.optional(),
  })
  .refine(({ provider, base_url }) => (provider === 'compatible') === (base_url !== undefined), {
    path: ['base_url'],
    error: 'is needed for the provider "compatible", and for no other',
  });
export type ConnectionInput = z.output<typeof connectionInput>;

export const slotInput = z.strictObject({ primary: connectionInput, fallback: connectionInput.nullish() });
export type SlotInput = z.output<typeof slotInput>;

const connection = z.object({
  provider,
  model: z.string(),
  base_url: z.string().nullable(),
  has_key: z.boolean(),
  price: price.nullable(),
});
export type ConnectionView = z.infer<typeof connection>;

export const slot = z.object({
  name: slotName,
  /** Where the model in use comes from. `built_in` is the quoting model, or local embeddings. */
  source: z.enum(['console', 'environment', 'chat', 'built_in', 'off']),
  primary: connection.nullable(),
  fallback: connection.nullable(),
});
export type Slot = z.infer<typeof slot>;

export const connectionResult = z.object({ ok: z.boolean(), duration_ms: z.number(), detail: z.string() });
export type ConnectionResult = z.infer<typeof connectionResult>;

export const listModels = endpoint({
  method: 'GET',
  path: '/api/models',
  summary: 'List the model slots, and the model that each uses',
  scope: 'settings:write',
  response: z.object({ items: z.array(slot), next_cursor: z.null(), environment_model: z.string().nullable() }),
});

export const setModel = endpoint({
  method: 'PUT',
  path: '/api/models/{slot}',
  summary: 'Set the model of a slot, and its fallback',
  scope: 'settings:write',
  body: slotInput,
  response: slot,
});

export const clearModel = endpoint({
  method: 'DELETE',
  path: '/api/models/{slot}',
  summary: 'Return a slot to its default, and delete its keys',
  scope: 'settings:write',
  response: slot,
});

export const testModel = endpoint({
  method: 'POST',
  path: '/api/models/{slot}/test',
  summary: "Send one small request to a slot's model, or to one that is not saved yet",
  scope: 'settings:write',
  body: z.strictObject({
    role: z.enum(['primary', 'fallback']).default('primary'),
    connection: connectionInput.optional(),
  }),
  response: connectionResult,
});
