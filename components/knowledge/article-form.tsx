import { Eye, Pencil } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Actions, Field, Form, Input, Select, Textarea } from '@/components/ui/form';
import { Markdown } from '@/components/ui/markdown';
import { ErrorNotice } from '@/components/ui/states';
import { useLeaveWarning } from '@/components/ui/use-leave-warning';
import { type Article, articleLimits, type Visibility } from '@/lib/protocol/api/knowledge';

type Draft = Pick<Article, 'title' | 'markdown' | 'visibility'>;

interface ArticleFormProps {
  initial: Draft;
  /** Gives undefined when nothing was saved. */
  onSave: (draft: Draft) => Promise<Article | undefined>;
  saving: { pending: boolean; error?: Error };
}

export function ArticleForm({ initial, onSave, saving }: ArticleFormProps) {
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const [previewing, setPreviewing] = useState(false);
  const draft = { title: initial.title, markdown: initial.markdown, visibility: initial.visibility, ...edits };
  const change = (fields: Partial<Draft>) => setEdits({ ...edits, ...fields });
  const changed = (['title', 'markdown', 'visibility'] as const).some((field) => draft[field] !== initial[field]);
  useLeaveWarning(changed);

  async function submit() {
    // What has been typed while it was saving stays.
    if (await onSave(draft)) setEdits((current) => (current === edits ? {} : current));
  }

  return (
    <Form onSubmit={submit}>
      <div className="grid gap-4 md:grid-cols-[1fr_17rem]">
        <Field label="Title">
          <Input
            required
            maxLength={articleLimits.title}
            value={draft.title}
            onChange={({ target }) => change({ title: target.value })}
          />
        </Field>
        <Field label="Visibility">
          <Select
            value={draft.visibility}
            onChange={({ target }) => change({ visibility: target.value as Visibility })}
          >
            <option value="public">Public: quoted to customers</option>
            <option value="internal">Internal: for staff only</option>
          </Select>
        </Field>
      </div>
      {previewing ? (
        <Card className="min-h-64">
          <Markdown>{draft.markdown}</Markdown>
        </Card>
      ) : (
        <Field
          label="Text"
          hint="Markdown. The agent cites one section at a time, so give each topic a heading: ## Returns"
        >
          <Textarea
            required
            rows={18}
            className="font-mono"
            value={draft.markdown}
            onChange={({ target }) => change({ markdown: target.value })}
          />
        </Field>
      )}
      <ErrorNotice error={saving.error} />
      <Actions>
        <Button icon={previewing ? Pencil : Eye} onClick={() => setPreviewing(!previewing)}>
          {previewing ? 'Edit' : 'Preview'}
        </Button>
        <Button type="submit" variant="primary" disabled={!changed} loading={saving.pending}>
          Save article
        </Button>
      </Actions>
    </Form>
  );
}
