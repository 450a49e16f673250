'use client';

import { Play } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Actions, Field, Form, Input, Select, Textarea } from '@/components/ui/form';
import { formatName } from '@/components/ui/format';

/** As much of JSON Schema as the form draws. The server checks the input against all of it. */
export interface Schema {
  type?: unknown;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

const LONG_TEXT = 500;

const isNumeric = ({ type }: Schema) => type === 'number' || type === 'integer';
const choicesOf = (schema: Schema) => schema.enum ?? (schema.type === 'boolean' ? [true, false] : undefined);
const captionOf = (choice: unknown) => (typeof choice === 'boolean' ? (choice ? 'Yes' : 'No') : String(choice));

/** Only free text is held as it is typed; every other value is held as JSON. */
const isText = (schema: Schema) => schema.type === 'string' && !schema.enum;

function Control({ name, schema, required }: { name: string; schema: Schema; required: boolean }) {
  const initial = isText(schema) ? schema.default : JSON.stringify(schema.default);
  const common = { name, required, defaultValue: String(initial ?? '') };
  const choices = choicesOf(schema);
  if (choices) {
    return (
      <Select {...common}>
        <option value="">Choose…</option>
        {choices.map((choice) => (
          <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
            {captionOf(choice)}
          </option>
        ))}
      </Select>
    );
  }
  if (isNumeric(schema)) {
    const step = schema.type === 'integer' ? 1 : 'any';
    return <Input {...common} type="number" step={step} min={schema.minimum} max={schema.maximum} />;
  }
  if (!isText(schema)) return <Textarea {...common} placeholder="JSON" className="font-mono text-xs" />;
  return (schema.maxLength ?? 0) > LONG_TEXT ? <Textarea {...common} rows={4} /> : <Input {...common} />;
}

interface Props {
  schema: Schema;
  pending: boolean;
  onSubmit: (input: Record<string, unknown>) => void;
}

export function SchemaForm({ schema, pending, onSubmit }: Props) {
  const [invalid, setInvalid] = useState<string>();
  const fields = Object.entries(schema.properties ?? {});

  function submit(form: FormData) {
    const values: [string, unknown][] = [];
    for (const [name, field] of fields) {
      const text = String(form.get(name) ?? '');
      try {
        if (text) values.push([name, isText(field) ? text : isNumeric(field) ? Number(text) : JSON.parse(text)]);
      } catch {
        return setInvalid(name);
      }
    }
    setInvalid(undefined);
    onSubmit(Object.fromEntries(values));
  }

  return (
    <Form onSubmit={submit}>
      {fields.map(([name, field]) => {
        const required = schema.required?.includes(name) ?? false;
        const label = `${field.title ?? formatName(name)}${required ? '' : ' (optional)'}`;
        const hint = field.description && String(field.description);
        return (
          <Field key={name} label={label} hint={hint} error={invalid === name && 'This is not valid JSON.'}>
            <Control name={name} schema={field} required={required} />
          </Field>
        );
      })}
      <Actions>
        <Button type="submit" variant="primary" icon={Play} loading={pending}>
          Run
        </Button>
      </Actions>
    </Form>
  );
}
