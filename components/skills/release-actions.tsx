'use client';

import { FlaskConical, ShieldAlert, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { Input, Select } from '@/components/ui/form';
import { evaluateVersion } from '@/lib/protocol/api/evals';
import {
  approveVersion,
  publishVersion,
  quarantineVersion,
  rollBack,
  type VersionSummary,
} from '@/lib/protocol/api/skills';
import { hasLapsed } from './gate-checklist';
import type { Skill } from './labels';

const SHARES = [5, 10, 25, 50];

/** The next steps that the lifecycle allows. Each takes one click, and records the reason if one is typed. */
export function ReleaseActions({ skill, version: summary }: { skill: Skill; version: VersionSummary }) {
  const { version, status, approved_by: approver } = summary;
  const [reason, setReason] = useState('');
  const [share, setShare] = useState(100);
  // A reason that was typed meanwhile is for the next step.
  const onSuccess = () => setReason((typed) => (typed === reason ? '' : typed));
  const evaluate = useAction(evaluateVersion);
  const approve = useAction(approveVersion, { success: 'Approved', onSuccess });
  const publish = useAction(publishVersion, { success: share < 100 ? 'The canary is live' : 'Published', onSuccess });
  const quarantine = useAction(quarantineVersion, { success: 'Quarantined', onSuccess });
  const rollback = useAction(rollBack, { success: 'Rolled back', onSuccess });
  if (status === 'quarantine') return null;

  const params = { name: skill.name, version };
  const isCanary = skill.canary?.version === version;
  const isReady = status === 'candidate' && !hasLapsed(skill, summary);
  const needsEvaluation = status === 'draft' || (status === 'candidate' && !isReady);
  const earlier = { published: skill.rollback_to, deprecated: version }[status as string];
  const target = isCanary ? skill.published_version : earlier;
  const runQuarantine = () => quarantine.run({ params, body: { reason } });

  return (
    <div className="flex flex-wrap items-center justify-end gap-2 border-t pt-4">
      {status === 'published' && !skill.rollback_to ? (
        <Confirm
          danger
          title={`Quarantine version ${version}?`}
          description="There is no earlier version to take over, so the skill may stop answering until you publish another."
          action="Quarantine"
          onConfirm={runQuarantine}
        >
          <Button variant="danger" icon={ShieldAlert}>
            Quarantine
          </Button>
        </Confirm>
      ) : (
        <Button variant="danger" icon={ShieldAlert} loading={quarantine.pending} onClick={runQuarantine}>
          Quarantine
        </Button>
      )}
      <Input
        aria-label="Reason"
        placeholder="Reason (optional)"
        className="flex-1 basis-40"
        maxLength={2000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      {target && (
        <Button
          icon={Undo2}
          loading={rollback.pending}
          onClick={() => rollback.run({ params, body: { reason, version: target } })}
        >
          Roll back to {target}
        </Button>
      )}
      {(needsEvaluation || status === 'published') && (
        <Button
          variant={needsEvaluation ? 'primary' : 'secondary'}
          icon={FlaskConical}
          loading={evaluate.pending}
          onClick={() => evaluate.run({ params })}
        >
          Evaluate
        </Button>
      )}
      {isReady && !approver && (
        <Button variant="primary" loading={approve.pending} onClick={() => approve.run({ params, body: { reason } })}>
          Approve
        </Button>
      )}
      {isReady && approver && (
        <div className="flex gap-2">
          <Select aria-label="Publish to" value={share} onChange={(event) => setShare(Number(event.target.value))}>
            <option value={100}>Everybody</option>
            {(skill.published_version ? SHARES : []).map((each) => (
              <option key={each} value={each}>
                {each}% of conversations
              </option>
            ))}
          </Select>
          <Button
            variant="primary"
            loading={publish.pending}
            onClick={() => publish.run({ params, body: { reason, share } })}
          >
            Publish
          </Button>
        </div>
      )}
    </div>
  );
}
