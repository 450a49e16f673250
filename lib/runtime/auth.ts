import type { Platform } from '@/lib/platform/platform';
import type { Principal } from '@/lib/protocol/scopes';
import type { Limits } from '@/lib/runs/ports';

export async function wireAuth(_platform: Platform) {
  return {
    ownerLink: async (): Promise<string | null> => null,
    limits: {
      ...({ admitMessage: async () => {}, mayUseModel: () => true, recordSpending() {} } as Limits),
      openStream: async (_principal: Principal) => () => {},
    },
  };
}
