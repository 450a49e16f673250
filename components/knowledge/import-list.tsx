import { FileUp } from 'lucide-react';
import { usePagedApi } from '@/components/api/hooks';
import { Section } from '@/components/ui/card';
import { RelativeTime } from '@/components/ui/relative-time';
import { Empty, Paged } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { type KnowledgeImport, listImports } from '@/lib/protocol/api/imports';
import { ImportStatus, importName, importSummary } from './import-status';
import { importHref } from './links';

const columns: Column<KnowledgeImport>[] = [
  {
    header: 'Import',
    grow: true,
    cell: (batch) => (
      <>
        {importName(batch)}
        {batch.error && <span className="block truncate font-normal text-muted text-xs">{batch.error}</span>}
      </>
    ),
  },
  { header: 'Result', wide: true, className: 'whitespace-nowrap text-muted', cell: importSummary },
  { header: 'Status', cell: (batch) => <ImportStatus batch={batch} /> },
  { header: 'Started', wide: true, className: 'text-muted', cell: (batch) => <RelativeTime time={batch.created_at} /> },
];

export function ImportList() {
  const list = usePagedApi(listImports, { query: { limit: 20 } }, { live: ['imports'] });
  const empty = (
    <Empty icon={FileUp} title="Nothing has been imported yet">
      Drop your files above, or add your help centre's address under Sites.
    </Empty>
  );
  return (
    <Section title="Imports">
      <Paged list={list} empty={empty}>
        {(items) => (
          <Table
            label="Imports"
            columns={columns}
            rows={items}
            rowKey={({ id }) => id}
            href={({ id }) => importHref(id)}
          />
        )}
      </Paged>
    </Section>
  );
}
