'use client';

import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Actions, Field, Form, Input, Select } from '@/components/ui/form';
import { Switch } from '@/components/ui/toggles';
import { type DeskSettings, saveDeskSettings } from '@/lib/protocol/api/desk-inbox';

type Shift = NonNullable<DeskSettings['hours']>[number];

const dayNames = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const officeHours = (day: number): Shift => ({ day, from: '09:00', to: '17:00' });

interface DayProps {
  name: string;
  day: number;
  hours: Shift[];
  onChange: (hours: Shift[]) => void;
}

function Day({ name, day, hours, onChange }: DayProps) {
  const own = [...hours.entries()].filter(([, shift]) => shift.day === day);
  return (
    <div className="relative flex min-h-12 flex-wrap items-center gap-x-3 gap-y-1.5 py-2">
      <span className="w-full font-medium sm:w-24">{name}</span>
      {own.length === 0 && <span className="text-muted">Closed</span>}
      {own.map(([index, shift]) => (
        <span key={index} className="flex items-center gap-1.5">
          {(['from', 'to'] as const).map((edge) => (
            <Input
              key={edge}
              required
              type="time"
              aria-label={`${name} ${edge}`}
              className="w-auto"
              value={shift[edge]}
              onChange={(event) => onChange(hours.with(index, { ...shift, [edge]: event.target.value }))}
            />
          ))}
          <Button
            size="sm"
            variant="ghost"
            icon={X}
            aria-label={`Remove these hours on ${name}`}
            onClick={() => onChange(hours.toSpliced(index, 1))}
          />
        </span>
      ))}
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        className="ml-auto max-sm:absolute max-sm:top-1 max-sm:right-0"
        aria-label={`Add hours on ${name}`}
        onClick={() => onChange([...hours, officeHours(day)])}
      />
    </div>
  );
}

export function HoursForm({ settings }: { settings: DeskSettings }) {
  const [hours, setHours] = useState(settings.hours);
  const [timeZone, setTimeZone] = useState(settings.time_zone);
  const save = useAction(saveDeskSettings, { success: 'Hours saved' });
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const timeZones = new Set([here, 'UTC', settings.time_zone, ...Intl.supportedValuesOf('timeZone')]);

  function promiseHours(on: boolean) {
    setHours(on ? (settings.hours ?? [1, 2, 3, 4, 5].map(officeHours)) : null);
    if (on && !settings.hours && timeZone === 'UTC') setTimeZone(here);
  }

  return (
    <Form onSubmit={() => save.run({ body: { ...settings, hours, time_zone: timeZone } })}>
      <Switch
        label="Keep business hours"
        hint="Outside them, a customer who needs a person is told when you are back and asked for an email address."
        checked={hours !== null}
        onCheckedChange={promiseHours}
      />
      {hours && (
        <div className="divide-y border-y">
          {dayNames.map((name, index) => (
            <Day key={name} name={name} day={index + 1} hours={hours} onChange={setHours} />
          ))}
        </div>
      )}
      <Field label="Time zone" hint="The overview counts its days in this time zone too.">
        <Select className="sm:w-72" value={timeZone} onChange={(event) => setTimeZone(event.target.value)}>
          {[...timeZones].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </Select>
      </Field>
      <Actions>
        <Button type="submit" loading={save.pending}>
          Save hours
        </Button>
      </Actions>
    </Form>
  );
}
