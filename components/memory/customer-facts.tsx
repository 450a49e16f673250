'use client';

import { Pencil, Plus, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Confirm, Dialog } from '@/components/ui/dialog';
import { Actions, Field, Form, Textarea } from '@/components/ui/form';
import { RelativeTime } from '@/components/ui/relative-time';
import { ErrorNotice, Loaded } from '@/components/ui/states';
import { addFact, correctFact, type Fact, factText, forgetFact, listFacts } from '@/lib/protocol/api/memory';

function FactDialog({ fact, conversationId, children }: { fact?: Fact; conversationId: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const options = { inlineError: true, onSuccess: () => setOpen(false) };
  const add = useAction(addFact, options);
  const correct = useAction(correctFact, options);
  const { pending, error } = fact ? correct : add;

  function submit(data: FormData) {
    const text = String(data.get('text'));
    if (fact) correct.run({ params: { id: fact.id }, body: { text } });
    else add.run({ body: { conversation_id: conversationId, text } });
  }

  return (
    <Dialog title={fact ? 'Correct this fact' : 'Add a fact'} open={open} onOpenChange={setOpen} trigger={children}>
      <Form onSubmit={submit}>
        <Field label="Fact" hint="The agent may repeat it to this customer. It permits nothing.">
          <Textarea required name="text" maxLength={factText.maxLength ?? undefined} defaultValue={fact?.text} />
        </Field>
        <ErrorNotice error={error} />
        <Actions>
          <Button type="submit" variant="primary" loading={pending}>
            Save
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}

function FactItem({ fact }: { fact: Fact }) {
  const forget = useAction(forgetFact, { success: 'Fact forgotten' });
  const { id, run_id, conversation_id, edited_by } = fact;
  return (
    <li className="flex items-start gap-1 rounded-lg border py-2 pr-1 pl-3">
      <div className="min-w-0 flex-1">
        <p>{fact.text}</p>
        <p className="text-muted text-xs">
          <Link className="link" href={run_id ? `/console/runs/${run_id}` : `/console/inbox?id=${conversation_id}`}>
            {run_id ? 'Noted by the agent' : `Noted by ${edited_by}`}
          </Link>
          {run_id && edited_by && `, corrected by ${edited_by}`},{' '}
          <RelativeTime time={fact.edited_at ?? fact.created_at} />
        </p>
      </div>
      <FactDialog fact={fact} conversationId={conversation_id}>
        <Button size="sm" variant="ghost" icon={Pencil} aria-label="Correct this fact" />
      </FactDialog>
      <Confirm
        danger
        title="Forget this fact?"
        description="The agent will not be given it again."
        action="Forget"
        onConfirm={() => forget.run({ params: { id } })}
      >
        <Button size="sm" variant="ghost" icon={Trash2} aria-label="Forget this fact" />
      </Confirm>
    </li>
  );
}

/** What is remembered about the signed-in customer of a conversation. */
export function CustomerFacts({ customer, conversationId }: { customer: string; conversationId: string }) {
  const facts = useApi(listFacts, { query: { customer } }, { live: ['memory', 'conversations'] });
  return (
    <Loaded query={facts}>
      {({ items }) => (
        <>
          <ul aria-label="Remembered facts" className="grid gap-2 empty:hidden">
            {items.map((fact) => (
              <FactItem key={fact.id} fact={fact} />
            ))}
          </ul>
          <FactDialog conversationId={conversationId}>
            <Button size="sm" icon={Plus} className="w-fit">
              Add a fact
            </Button>
          </FactDialog>
        </>
      )}
    </Loaded>
  );
}
