'use client';

import { Search } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { Input } from './form';

interface SearchInputProps {
  label: string;
  value: string;
  /** Called once typing pauses. */
  onSearch: (text: string) => void;
}

export function SearchInput({ label, value, onSearch }: SearchInputProps) {
  const [text, setText] = useState(value);
  const searched = useRef(value);
  // Only a change from elsewhere, such as cleared filters, replaces what is being typed.
  useEffect(() => {
    if (value !== searched.current) setText(value);
    searched.current = value;
  }, [value]);
  const search = useEffectEvent(onSearch);
  useEffect(() => {
    if (text === searched.current) return;
    const timer = setTimeout(() => {
      searched.current = text;
      search(text);
    }, 250);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <span className="relative block w-full sm:w-64">
      <Search className="pointer-events-none absolute top-2 left-2.5 size-4 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </span>
  );
}
