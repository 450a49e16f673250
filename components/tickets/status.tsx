import { Badge, type Tone } from '@/components/ui/badge';
import { formatName } from '@/components/ui/format';
import { type TicketStatus, ticketStatus } from '@/lib/protocol/api/desk-tickets';

const tones: Record<TicketStatus, Tone> = {
  open: 'warning',
  in_progress: 'accent',
  resolved: 'success',
  closed: 'neutral',
};

export function TicketBadge({ status }: { status: TicketStatus }) {
  return <Badge tone={tones[status]}>{formatName(status)}</Badge>;
}

export function TicketStatusOptions() {
  return ticketStatus.options.map((status) => (
    <option key={status} value={status}>
      {formatName(status)}
    </option>
  ));
}
