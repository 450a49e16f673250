import { CircleAlert, CircleCheck, Info, Lock, type LucideIcon, SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, tones } from './badge';
import { Button } from './button';
import { cn } from './cn';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="flex flex-col items-center rounded-xl border border-border-strong border-dashed px-6 py-12 text-center">
      {Icon && <Icon className="mb-3 size-10 rounded-xl border bg-surface p-2.5 text-muted shadow-card" />}
      <p className="font-medium">{title}</p>
      {children && <div className="mt-1 max-w-sm text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div role="status" aria-label="Loading" aria-busy className="grid animate-pulse gap-2">
      <div className="h-10 rounded-lg bg-subtle" />
      <div className="h-10 rounded-lg bg-subtle opacity-70" />
      <div className="h-10 rounded-lg bg-subtle opacity-40" />
    </div>
  );
}

const noticeIcons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** A message that stays on the page. A `danger` notice is announced at once. */
export function Notice({ tone = 'neutral', title, action, className, children }: NoticeProps) {
  const Icon = noticeIcons[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={cn('flex flex-wrap items-start gap-x-2.5 gap-y-2 rounded-lg px-3 py-2.5', tones[tone], className)}
    >
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 basis-40 text-foreground">
        {title && <p className="font-medium">{title}</p>}
        {children}
      </div>
      {action}
    </div>
  );
}

/** Why a write failed, beside its form. */
export function ErrorNotice({ error }: { error?: Error }) {
  return error && <Notice tone="danger">{error.message}</Notice>;
}

export function ForOwners() {
  return (
    <Empty icon={Lock} title="This is for owners">
      Ask an owner to make the change, or to make you an owner.
    </Empty>
  );
}

/** Why a read failed. Trying again is offered only where it can help. */
export function ErrorState({ error, retry }: { error: Error & { status?: number }; retry?: () => unknown }) {
  if (error.status === 403) return <ForOwners />;
  if (error.status === 404) {
    return (
      <Empty icon={SearchX} title={error.message.replace(/\.$/, '')}>
        It may have been removed, or the address may be mistyped.
      </Empty>
    );
  }
  const action = retry && (
    <Button size="sm" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" title="This could not be loaded" action={action}>
      {error.message}
    </Notice>
  );
}

export interface LoadedProps<Data> {
  /** The result of `useApi`. */
  query: { data: Data | undefined; error?: Error; refresh: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Shows the loading and error states of a query, and its data once there is any. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} retry={query.refresh} /> : <Loading />;
}

interface PagedProps<Item> {
  /** The result of `usePagedApi`. */
  list: LoadedProps<Item[]>['query'] & { hasMore: boolean; loadingMore: boolean; loadMore: () => unknown };
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A list with all its states: loading, error, empty, and a button for the next page. */
export function Paged<Item>({ list, empty, children }: PagedProps<Item>) {
  return (
    <Loaded query={list}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : empty}
          {list.error && <ErrorState error={list.error} retry={list.refresh} />}
          {list.hasMore && (
            <Button className="self-center justify-self-center" loading={list.loadingMore} onClick={list.loadMore}>
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
