'use client';

import { ShieldCheck } from 'lucide-react';
import { usePagedApi } from '@/components/api/hooks';
import { ApprovalCard } from '@/components/approvals/approval-card';
import { ConversationExcerpt } from '@/components/approvals/conversation-excerpt';
import { formatName } from '@/components/ui/format';
import { PageHeader } from '@/components/ui/page';
import { Empty, Paged } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { useFilters } from '@/components/ui/use-filters';
import { approvalStatus, listApprovals } from '@/lib/protocol/api/approvals';

const tabs = approvalStatus.options.map((value) => ({ value, label: formatName(value) }));

export default function ApprovalsPage() {
  const [filters, setFilters] = useFilters({ status: 'pending' });
  const status = approvalStatus.catch('pending').parse(filters.status);
  const approvals = usePagedApi(listApprovals, { query: { status, limit: 10 } }, { live: ['approvals'] });
  const empty = (
    <Empty icon={ShieldCheck} title={status === 'pending' ? 'Nothing is waiting' : `Nothing ${status} yet`}>
      When the agent wants to open a ticket or change something, it asks here first. Try it: ask for a ticket in the
      chat.
    </Empty>
  );
  return (
    <>
      <PageHeader
        title="Approvals"
        description="Actions that the agent has proposed. None runs until one of you approves it."
      />
      <Tabs label="Status" tabs={tabs} value={status} onChange={(next) => setFilters({ status: next })}>
        <Paged list={approvals} empty={empty}>
          {(items) =>
            items.map((approval) => (
              <ApprovalCard
                key={approval.id}
                approval={approval}
                context={<ConversationExcerpt id={approval.conversation_id} />}
              />
            ))
          }
        </Paged>
      </Tabs>
    </>
  );
}
