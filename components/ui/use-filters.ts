'use client';

import { useSearchParams } from 'next/navigation';

/**
 * Filters kept in the URL: `const [filters, setFilters] = useFilters({ status: '', q: '' })`.
 * A filter at its default is left out of the address.
 */
export function useFilters<Name extends string>(defaults: Record<Name, string>) {
  const params = useSearchParams();
  const filters = { ...defaults };
  for (const name in defaults) filters[name] = params.get(name) ?? defaults[name];

  function setFilters(changes: Partial<Record<Name, string>>) {
    const url = new URL(location.href);
    for (const name in changes) {
      const value = changes[name];
      if (value === undefined || value === defaults[name]) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    history.replaceState(null, '', url);
  }

  return [filters, setFilters] as const;
}
