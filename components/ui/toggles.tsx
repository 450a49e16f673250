'use client';

import { Switch as RadixSwitch } from 'radix-ui';
import { type ReactNode, useId } from 'react';

interface ToggleProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
  disabled?: boolean;
}

function ToggleLabel({ id, label, hint }: { id: string; label: ReactNode; hint?: ReactNode }) {
  return (
    <div className="min-w-0 flex-auto">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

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

interface ChoicesProps<Value> {
  legend: string;
  options: { value: Value; label: ReactNode; hint?: string }[];
  chosen: Value[];
  onChange: (chosen: Value[]) => void;
}

/** Any number of choices from a list. */
export function Choices<Value extends string>({ legend, options, chosen, onChange }: ChoicesProps<Value>) {
  return (
    <fieldset className="grid grid-cols-[repeat(auto-fit,minmax(min(16rem,100%),1fr))] gap-x-6 gap-y-2.5">
      <legend className="mb-2 font-medium">{legend}</legend>
      {options.map(({ value, ...wording }) => (
        <Checkbox
          key={value}
          {...wording}
          checked={chosen.includes(value)}
          onCheckedChange={(on) => onChange(on ? [...chosen, value] : chosen.filter((other) => other !== value))}
        />
      ))}
    </fieldset>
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
