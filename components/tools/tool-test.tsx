'use client';

import { Play } from 'lucide-react';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Values } from '@/components/runs/values';
import { Button } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { Actions, Field, Form, Input } from '@/components/ui/form';
import { formatDuration } from '@/components/ui/format';
import { ErrorNotice, Notice } from '@/components/ui/states';
import { type OperatorTool, testTool } from '@/lib/protocol/api/tools';
import type { ResponseOf } from '@/lib/protocol/endpoint';
import { JsonField, objectIn } from './fields';

type Trial = ResponseOf<typeof testTool>;

const BLANKS: Record<string, unknown> = { number: 0, integer: 0, boolean: false, array: [], object: {} };

const headings = {
  completed: ['success', 'It answered'],
  failed: ['danger', 'It failed'],
  unknown: ['danger', 'It is not known whether this took effect'],
  needs_approval: ['warning', 'This call needs approval'],
} as const;

function blankArguments({ input_schema: { properties = {} }, customer_argument }: OperatorTool) {
  const asked = Object.entries(properties).filter(([name]) => name !== customer_argument);
  return Object.fromEntries(asked.map(([name, schema]) => [name, BLANKS[(schema as { type: string })?.type] ?? '']));
}

export function ToolTest({ tool }: { tool: OperatorTool }) {
  const [text, setText] = useState(JSON.stringify(blankArguments(tool), null, 2));
  const [customer, setCustomer] = useState('');
  const [trial, setTrial] = useState<Trial>();
  const test = useAction(testTool, { inlineError: true, onSuccess: setTrial });
  const given = objectIn(text);
  const isApproving = trial?.status === 'needs_approval';

  /** What was shown for approval must be what is sent, so any edit starts again. */
  const editing = (set: (value: string) => void) => (value: string) => {
    setTrial(undefined);
    set(value);
  };

  function send() {
    setTrial(undefined);
    const body = { arguments: given, customer_id: customer || undefined, approve: isApproving };
    test.run({ params: { name: tool.name }, body });
  }

  return (
    <Section title="Test" description="This really calls the tool, as it is saved.">
      <Card>
        <Form onSubmit={send}>
          <JsonField label="Arguments" rows={5} value={text} onChange={editing(setText)} />
          {tool.customer_argument && (
            <Field label="As customer">
              <Input required value={customer} onChange={(event) => editing(setCustomer)(event.target.value)} />
            </Field>
          )}
          <ErrorNotice error={test.error} />
          <div role="status" className="grid gap-3 empty:hidden">
            {trial && (
              <>
                <Notice tone={headings[trial.status][0]} title={headings[trial.status][1]}>
                  {!isApproving && `After ${formatDuration(trial.duration_ms)}.`}
                </Notice>
                <Values value={trial.result} />
              </>
            )}
          </div>
          <Actions>
            <Button
              type="submit"
              icon={Play}
              variant={isApproving ? 'primary' : 'secondary'}
              disabled={!given}
              loading={test.pending}
            >
              {isApproving ? 'Approve and send' : 'Send test'}
            </Button>
          </Actions>
        </Form>
      </Card>
    </Section>
  );
}
