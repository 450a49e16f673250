import { Disclosure } from '@/components/ui/disclosure';
import { describeType, type Schema, shapesIn } from './document';

/** The fields of an object, or of each of its alternatives. Nested objects open on demand. */
export function Fields({ schema }: { schema: Schema }) {
  const shapes = shapesIn(schema);
  return shapes.map((shape, index) => {
    const tag = Object.values(shape.properties ?? {}).find((field) => field.const !== undefined);
    const name = tag ? describeType(tag) : `Alternative ${index + 1}`;
    if (shapes.length === 1) return <FieldList key={name} shape={shape} />;
    return (
      <Disclosure key={name} summary={name}>
        <FieldList shape={shape} />
      </Disclosure>
    );
  });
}

function FieldList({ shape }: { shape: Schema }) {
  return (
    <ul className="divide-y rounded-lg border">
      {Object.entries(shape.properties ?? {}).map(([name, field]) => (
        <li key={name} className="grid gap-0.5 px-3 py-2">
          <p className="flex flex-wrap items-baseline gap-x-2 text-xs">
            <span className="font-medium font-mono">{name}</span>
            <span className="text-muted">
              {describeType(field)}
              {!shape.required?.includes(name) && ', optional'}
              {field.maxLength !== undefined && `, at most ${field.maxLength} characters`}
              {field.default !== undefined && `, default ${JSON.stringify(field.default)}`}
            </span>
          </p>
          {field.description && <p className="text-muted text-xs">{field.description}</p>}
          {shapesIn(field).length > 0 && (
            <Disclosure summary="Fields">
              <Fields schema={field} />
            </Disclosure>
          )}
        </li>
      ))}
    </ul>
  );
}
