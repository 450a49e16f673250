'use client';

import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Actions, Field, Form, Textarea } from '@/components/ui/form';
import { startRun } from '@/lib/protocol/api/runs';
import { REVIEW_SKILL } from '@/lib/protocol/review';

export function DiffForm({ onStarted }: { onStarted: (runId: string) => void }) {
  const start = useAction(startRun, { inlineError: true, onSuccess: (run) => onStarted(run.id) });
  return (
    <Card>
      <Form onSubmit={(form) => start.run({ body: { skill: REVIEW_SKILL, input: { diff: form.get('diff') } } })}>
        <Field label="Diff" hint="The output of git diff, up to 5 million characters." error={start.error?.message}>
          <Textarea
            name="diff"
            required
            wrap="off"
            spellCheck={false}
            className="field-sizing-fixed h-64 font-mono text-xs/5"
            placeholder={'diff --git a/src/cart.ts b/src/cart.ts\n--- a/src/cart.ts\n+++ b/src/cart.ts'}
          />
        </Field>
        <Actions>
          <Button type="submit" variant="primary" loading={start.pending}>
            Review
          </Button>
        </Actions>
      </Form>
    </Card>
  );
}
