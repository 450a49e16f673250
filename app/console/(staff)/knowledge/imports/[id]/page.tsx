'use client';

import { CircleCheck } from 'lucide-react';
import { useParams } from 'next/navigation';
import { useApi, usePagedApi } from '@/components/api/hooks';
import { ImportStatus, importName, importSummary } from '@/components/knowledge/import-status';
import { KNOWLEDGE } from '@/components/knowledge/links';
import { Badge, type Tone } from '@/components/ui/badge';
import { Select } from '@/components/ui/form';
import { PageHeader, Toolbar } from '@/components/ui/page';
import { Empty, Notice, Paged } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { useFilters } from '@/components/ui/use-filters';
import { getImport, type ImportFile, listImportFiles } from '@/lib/protocol/api/imports';

const looks: Record<ImportFile['status'], { tone: Tone; label: string }> = {
  pending: { tone: 'accent', label: 'Waiting' },
  imported: { tone: 'success', label: 'Imported' },
  skipped: { tone: 'neutral', label: 'Skipped' },
  failed: { tone: 'danger', label: 'Failed' },
};

function FileStatus({ file }: { file: ImportFile }) {
  if (file.status === 'imported' && file.message) return <Badge tone="warning">Partly imported</Badge>;
  return <Badge tone={looks[file.status].tone}>{looks[file.status].label}</Badge>;
}

const columns: Column<ImportFile>[] = [
  {
    header: 'File or page',
    className: 'wrap-anywhere w-full',
    cell: (file) => (
      <>
        <span className="font-medium">{file.path}</span>
        {file.message && <span className="block text-muted">{file.message}</span>}
      </>
    ),
  },
  { header: 'Articles', wide: true, align: 'right', cell: (file) => file.documents.toLocaleString('en') },
  { header: 'Status', cell: (file) => <FileStatus file={file} /> },
];

export default function ImportPage() {
  const params = { id: useParams<{ id: string }>().id };
  const [filters, setFilters] = useFilters({ show: 'all' });
  const { data: batch } = useApi(getImport, { params }, { live: ['imports'] });
  const problems = filters.show === 'problems' ? 'true' : 'false';
  const files = usePagedApi(listImportFiles, { params, query: { problems } }, { live: ['imports'] });
  return (
    <>
      <PageHeader
        title={batch ? importName(batch) : 'Import'}
        back={{ href: `${KNOWLEDGE}/imports`, label: 'Imports' }}
        badge={batch && <ImportStatus batch={batch} />}
        description={batch && importSummary(batch)}
      />
      {batch?.error && batch.source_id && batch.files.total > 1 && (
        <Notice tone={batch.status === 'failed' ? 'danger' : 'warning'} className="whitespace-pre-line">
          {batch.error}
        </Notice>
      )}
      <Toolbar>
        <Select aria-label="Show" value={filters.show} onChange={({ target }) => setFilters({ show: target.value })}>
          <option value="all">Everything</option>
          <option value="problems">Only problems</option>
        </Select>
        {batch && batch.files.failed > 0 && (
          <span className="text-muted">
            {batch.files.failed.toLocaleString('en')} of {batch.files.total.toLocaleString('en')} failed
          </span>
        )}
      </Toolbar>
      <Paged list={files} empty={<Empty icon={CircleCheck} title="No file had a problem" />}>
        {(items) => <Table label="Files" columns={columns} rows={items} rowKey={({ id }) => id} />}
      </Paged>
    </>
  );
}
