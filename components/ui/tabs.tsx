'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { Tabs as RadixTabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';

const strip = 'flex shrink-0 gap-4 sm:gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-border)]';
const tab = cn(
  'flex h-9 shrink-0 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 font-medium text-muted',
  'hover:text-foreground focus-visible:-outline-offset-2',
  'data-[state=active]:border-foreground data-[state=active]:text-foreground',
);

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly { value: Value; label: ReactNode }[];
  value: string;
  onChange: (value: Value) => void;
  /** The content of the selected tab. */
  children: ReactNode;
}

/** Views within one page. Keep `value` in the URL with `useFilters`. */
export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: TabsProps<Value>) {
  return (
    <RadixTabs.Root value={value} onValueChange={(next) => onChange(next as Value)} className="min-w-0">
      <RadixTabs.List aria-label={label} className={strip}>
        {tabs.map((item) => (
          <RadixTabs.Trigger key={item.value} value={item.value} className={tab}>
            {item.label}
          </RadixTabs.Trigger>
        ))}
      </RadixTabs.List>
      <RadixTabs.Content value={value} tabIndex={-1} className="mt-4 flex flex-col gap-4 outline-none">
        {children}
      </RadixTabs.Content>
    </RadixTabs.Root>
  );
}

/** Tabs that are pages of their own. The link that matches most of the address is the current one. */
export function LinkTabs({ label, links }: { label: string; links: readonly { href: string; label: ReactNode }[] }) {
  const current = currentLink(usePathname(), links);
  return (
    <nav aria-label={label} className={strip}>
      {links.map((link) => (
        <Link
          key={link.href}
          href={link.href}
          ref={link === current ? reveal : undefined}
          aria-current={link === current ? 'page' : undefined}
          data-state={link === current ? 'active' : undefined}
          className={tab}
        >
          {link.label}
        </Link>
      ))}
    </nav>
  );
}

/** On a phone the strip scrolls, and the current tab can be beyond its edge. */
function reveal(link: HTMLElement | null) {
  link?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

export function currentLink<Item extends { href: string }>(path: string, links: readonly Item[]): Item | undefined {
  const matching = links.filter(({ href }) => path === href || path.startsWith(`${href}/`));
  return matching.sort((a, b) => b.href.length - a.href.length)[0];
}
