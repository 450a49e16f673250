/** The parts of our own OpenAPI document that the reference shows. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  maxLength?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export type Content = Record<string, { schema?: Schema }>;

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary: string;
  tags: string[];
  security: Record<string, string[]>[];
  parameters: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description?: string; content?: Content }>;
}

export interface ApiDocument {
  info: { version: string; description: string };
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>;
  components: { schemas: Record<string, Schema> };
}

export const operationsOf = (document: ApiDocument): Operation[] =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );

/** Who may call an operation, as a sentence. */
export function describeAccess({ security }: Operation): string {
  if (security.length === 0) return 'Open to anyone.';
  const scopes = security.flatMap((option) => option.key ?? []);
  if (scopes.length === 0) return 'For signed-in staff only.';
  const visitors = security.some((option) => option.visitor)
    ? ' Visitors and customers reach only what is theirs.'
    : '';
  return `Needs the scope ${scopes.join(' or ')}.${visitors}`;
}

export function describeType(schema: Schema): string {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return [...new Set(options.map(describeType))].join(' | ');
  if (schema.items) return `array of ${describeType(schema.items)}`;
  if (schema.format === 'binary') return 'file';
  return [schema.type ?? 'any'].flat().join(' | ');
}

/** The object shapes inside a value: its own, its items', or those of its alternatives. */
export function shapesIn(schema: Schema): Schema[] {
  if (schema.properties) return [schema];
  return (schema.anyOf ?? schema.oneOf ?? (schema.items ? [schema.items] : [])).flatMap(shapesIn);
}
