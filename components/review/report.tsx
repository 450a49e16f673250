import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card, Section } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { Notice } from '@/components/ui/states';
import type { Omission, ReviewReport } from '@/lib/protocol/review';

const VERDICT_TONES = { passed: 'success', blocked: 'danger', incomplete: 'warning' } as const;
const SEVERITY_TONES = { P0: 'danger', P1: 'danger', P2: 'warning', P3: 'neutral' } as const;
const SHOWN_ROWS = 200;

export function Report({ report }: { report: ReviewReport }) {
  const omission = ({ file, reason }: Omission) => (
    <>
      <Place file={file} />
      <p>{reason}</p>
    </>
  );
  return (
    <>
      <Notice tone={VERDICT_TONES[report.verdict]} title={report.summary}>
        {formatCount(report.added_lines, 'added line')}, reviewed by the rules
        {report.model ? ` and ${report.model}` : ' alone, with no model'}.
      </Notice>
      <Rows title="Findings" description="P0 and P1 block a merge. P2 and P3 are advice." items={report.findings}>
        {({ severity, file, line, message, quote }) => (
          <>
            <div className="flex items-start gap-2">
              <Badge tone={SEVERITY_TONES[severity]}>{severity}</Badge>
              <Place file={file} line={line} />
            </div>
            <p>{message}</p>
            <pre className="whitespace-pre-wrap rounded-md bg-subtle px-2.5 py-1.5 font-mono text-xs/5">{quote}</pre>
          </>
        )}
      </Rows>
      <Rows title="Could not be read" items={report.unread}>
        {omission}
      </Rows>
      <Rows
        title="Discarded"
        description="The model proposed these, but the diff does not bear them out."
        items={report.discarded}
      >
        {({ file, line, message, reason }) => (
          <>
            <Place file={file} line={line} />
            <p>{message}</p>
            <p className="text-muted">{reason}</p>
          </>
        )}
      </Rows>
      <Rows title="Skipped" items={report.skipped}>
        {omission}
      </Rows>
    </>
  );
}

function Place({ file, line = null }: { file: string | null; line?: number | null }) {
  return file && <span className="font-mono text-xs/5">{line === null ? file : `${file}:${line}`}</span>;
}

interface RowsProps<Item> {
  title: string;
  description?: string;
  items: Item[];
  children: (item: Item) => ReactNode;
}

function Rows<Item>({ title, description, items, children }: RowsProps<Item>) {
  if (items.length === 0) return null;
  return (
    <Section title={title} description={description}>
      <Card className="p-0">
        <ul className="divide-y">
          {items.slice(0, SHOWN_ROWS).map((item, index) => (
            <li key={index} className="grid gap-1.5 px-4 py-3">
              {children(item)}
            </li>
          ))}
          {items.length > SHOWN_ROWS && (
            <li className="px-4 py-3 text-muted">
              The JSON report has {formatCount(items.length - SHOWN_ROWS, 'more entry', 'more entries')}.
            </li>
          )}
        </ul>
      </Card>
    </Section>
  );
}
