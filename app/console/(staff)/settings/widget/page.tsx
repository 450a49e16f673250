'use client';

import { OwnersChange, useIsOwner } from '@/components/access/owners';
import { useApi } from '@/components/api/hooks';
import { Loaded } from '@/components/ui/states';
import { SigningSecret } from '@/components/widget/signing-secret';
import { WidgetForm } from '@/components/widget/widget-form';
import { getWidgetSettings } from '@/lib/protocol/api/widget';

export default function WidgetSettingsPage() {
  const settings = useApi(getWidgetSettings);
  const isOwner = useIsOwner();
  return (
    <Loaded query={settings}>
      {(saved) => (
        <OwnersChange>
          <WidgetForm saved={saved} />
          {isOwner && <SigningSecret />}
        </OwnersChange>
      )}
    </Loaded>
  );
}
