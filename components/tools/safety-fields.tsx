'use client';

import { useState } from 'react';
import { Field, Input, Select } from '@/components/ui/form';
import { type ToolSettings, type ToolSummary, toolSettings } from '@/lib/protocol/api/tools';
import { type Scope, scopeDescriptions, scopes } from '@/lib/protocol/scopes';
import { approvalLabels, effectLabels } from './labels';

type Approval = ToolSummary['approval'];

const effectHints: Record<ToolSettings['effect'], string> = {
  read: 'After a crash it is called again.',
  idempotent: 'Your service must act only once for each Idempotency-Key header.',
  external: 'If the outcome is unclear, staff are asked to check.',
};

/** Reads what `SafetyFields` put in its form. */
export function safetyIn(data: FormData) {
  const approval = data.get('approval') as Approval;
  const rule = { argument: String(data.get('limited')), limit: Number(data.get('limit')) };
  return {
    scope: data.get('scope') as Scope,
    effect: data.get('effect') as ToolSettings['effect'],
    timeout_seconds: Number(data.get('timeout')),
    customer_argument: String(data.get('customer_argument')) || null,
    risk: approval === 'never' ? 'low' : 'high',
    approval_above: approval === 'above_limit' ? rule : null,
  } satisfies Partial<ToolSettings>;
}

const optionsOf = (labels: Record<string, string>, values = Object.keys(labels)) =>
  values.map((value) => (
    <option key={value} value={value}>
      {labels[value] ?? value}
    </option>
  ));

export function SafetyFields({ saved, argumentNames }: { saved: ToolSettings; argumentNames: string[] }) {
  const { risk, approval_above: rule, customer_argument: bound } = saved;
  const [approval, setApproval] = useState(risk === 'low' ? 'never' : rule ? 'above_limit' : 'always');
  const [effect, setEffect] = useState(saved.effect);
  const [scope, setScope] = useState(saved.scope);
  // A chosen name stays on offer while the schema is being edited, so that a binding is never dropped unnoticed.
  const [chosen, setChosen] = useState({ bound: bound ?? '', limited: rule?.argument ?? '' });
  const namesWith = (name: string) => optionsOf({}, [...new Set([...argumentNames, name])].filter(Boolean));

  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Approval" hint="Which calls wait for staff.">
        <Select name="approval" value={approval} onChange={(event) => setApproval(event.target.value)}>
          {optionsOf(approvalLabels)}
        </Select>
      </Field>
      <Field label="Effect" hint={effectHints[effect]}>
        <Select name="effect" value={effect} onChange={(event) => setEffect(event.target.value as typeof effect)}>
          {optionsOf(effectLabels, toolSettings.shape.effect.unwrap().options)}
        </Select>
      </Field>
      {approval === 'above_limit' && (
        <>
          <Field label="Limited argument">
            <Select
              required
              name="limited"
              value={chosen.limited}
              onChange={(event) => setChosen({ ...chosen, limited: event.target.value })}
            >
              <option value="">Choose one</option>
              {namesWith(chosen.limited)}
            </Select>
          </Field>
          <Field label="Limit" hint="A call at or below it runs at once.">
            <Input required name="limit" type="number" min={0} step="any" defaultValue={rule?.limit} />
          </Field>
        </>
      )}
      <Field
        label="Customer argument"
        hint="Vouch fills it in with the signed-in customer's id. Nobody else can use the tool."
      >
        <Select
          name="customer_argument"
          value={chosen.bound}
          onChange={(event) => setChosen({ ...chosen, bound: event.target.value })}
        >
          <option value="">None</option>
          {namesWith(chosen.bound)}
        </Select>
      </Field>
      <Field label="Scope" hint={`${scopeDescriptions[scope]}.`}>
        <Select name="scope" value={scope} onChange={(event) => setScope(event.target.value as Scope)}>
          {optionsOf({}, scopes)}
        </Select>
      </Field>
      <Field label="Timeout in seconds">
        <Input
          required
          name="timeout"
          type="number"
          min={0.1}
          max={120}
          step="any"
          defaultValue={saved.timeout_seconds}
        />
      </Field>
    </div>
  );
}
