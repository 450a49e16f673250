'use client';

import { OwnersOnly } from '@/components/access/owners';
import { toolsLink } from '@/components/tools/labels';
import { McpPicker } from '@/components/tools/mcp-picker';
import { PageHeader } from '@/components/ui/page';

export default function AddMcpToolsPage() {
  return (
    <>
      <PageHeader
        title="Connect an MCP server"
        description="Choose which of its tools to add. Each needs approval until you say otherwise."
        back={toolsLink}
      />
      <OwnersOnly>
        <McpPicker />
      </OwnersOnly>
    </>
  );
}
