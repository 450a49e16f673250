'use client';

import { ChevronDown, Search } from 'lucide-react';
import { Switch as RadixSwitch } from 'radix-ui';
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  use,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from 'react';
import { cn } from './cn';

const control = cn(
  'w-full min-w-0 rounded-md border border-border-strong bg-surface px-2.5 text-sm shadow-card',
  'placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger',
);

/** What a Field hands to the control inside it. */
const FieldLink = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Labels the one Input, Textarea or Select inside it, and ties the hint or error to it. */
export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const note = error || hint;
  return (
    <div className={cn('grid content-start gap-1.5', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <FieldLink value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': Boolean(error) }}>
        {children}
      </FieldLink>
      {note && (
        <p id={`${id}-note`} className={cn('text-xs', error ? 'text-danger' : 'text-muted')}>
          {note}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input {...use(FieldLink)} {...rest} className={cn(control, 'h-8', className)} />;
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return <textarea rows={3} {...use(FieldLink)} {...rest} className={cn(control, 'py-1.5', className)} />;
}

/** The native select, with `<option>` children. Outside a Field it needs an `aria-label`. */
export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return (
    <span className={cn('relative inline-block max-w-full', className)}>
      <select {...use(FieldLink)} {...rest} className={cn(control, 'h-8 appearance-none truncate pr-8')} />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </span>
  );
}

interface SearchInputProps {
  label: string;
  value: string;
  /** Called once typing pauses. */
  onSearch: (text: string) => void;
  className?: string;
}

export function SearchInput({ label, value, onSearch, className }: SearchInputProps) {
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
    <span className={cn('relative block w-full sm:w-64', className)}>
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

interface ToggleProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
  disabled?: boolean;
}

function ToggleLabel({ id, label, hint }: { id: string; label: ReactNode; hint?: ReactNode }) {
  return (
    <div className="min-w-0 flex-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

/** One of several choices. */
export function Checkbox({ label, hint, onCheckedChange, ...rest }: ToggleProps) {
  const id = useId();
  return (
    <div className="flex gap-2.5">
      <input
        {...rest}
        id={id}
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        onChange={(event) => onCheckedChange(event.target.checked)}
      />
      <ToggleLabel id={id} label={label} hint={hint} />
    </div>
  );
}

/** A setting that is on or off. */
export function Switch({ label, hint, ...rest }: ToggleProps) {
  const id = useId();
  return (
    <div className="flex gap-3">
      <RadixSwitch.Root
        {...rest}
        id={id}
        className="h-5 w-9 shrink-0 rounded-full bg-border-strong p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent"
      >
        <RadixSwitch.Thumb className="block size-4 rounded-full bg-white shadow-card transition-transform data-[state=checked]:translate-x-4" />
      </RadixSwitch.Root>
      <ToggleLabel id={id} label={label} hint={hint} />
    </div>
  );
}

/** A form that never navigates, with its fields evenly spaced. */
export function Form({
  onSubmit,
  className,
  ...rest
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit: (data: FormData) => unknown }) {
  return (
    <form
      {...rest}
      className={cn('grid gap-4', className)}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget));
      }}
    />
  );
}

/** The row of buttons that ends a form or dialog; the main one goes last. */
export function Actions({ className, ...rest }: ComponentProps<'div'>) {
  return <div {...rest} className={cn('flex flex-wrap items-center justify-end gap-2', className)} />;
}
