import Link from 'next/link';
import type { ReactNode } from 'react';
import { cn } from './cn';

export interface Column<Row> {
  /** Empty for a column of actions. */
  header: string;
  cell: (row: Row) => ReactNode;
  align?: 'right';
  /** Leaves the column out on phones. */
  wide?: boolean;
  /** Takes the spare width and cuts long text off with an ellipsis. */
  grow?: boolean;
  className?: string;
}

interface TableProps<Row> {
  /** Names the table for screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
  /** Makes the first cell a link that covers its row. Buttons and links in other cells still work. */
  href?: (row: Row) => string;
}

function cellClass<Row>(column: Column<Row>) {
  return cn(
    'px-3 first:pl-4 last:pr-4',
    column.align === 'right' && 'text-right tabular-nums',
    column.wide && 'max-md:hidden',
    column.grow && 'w-full min-w-32 max-w-0 truncate',
  );
}

export function Table<Row>({ label, columns, rows, rowKey, href }: TableProps<Row>) {
  return (
    <section
      aria-label={`${label} table`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a table wider than the screen
      tabIndex={0}
      className="relative min-w-0 overflow-x-auto rounded-xl border bg-surface shadow-card"
    >
      <table aria-label={label} className="w-full text-left">
        <thead>
          <tr className="whitespace-nowrap text-muted text-xs">
            {columns.map((column) => (
              <th key={column.header} scope="col" className={cn(cellClass(column), 'h-9 font-medium')}>
                {column.header || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className={cn('relative border-t', href && 'hover:bg-subtle/60')}>
              {columns.map((column, index) => (
                <td
                  key={column.header}
                  className={cn(
                    cellClass(column),
                    'py-2.5',
                    index > 0 && '[&_:is(a,button,select,input)]:relative',
                    column.className,
                  )}
                >
                  {href && index === 0 ? (
                    <Link href={href(row)} prefetch={false} className="font-medium after:absolute after:inset-0">
                      {column.cell(row)}
                    </Link>
                  ) : (
                    column.cell(row)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
