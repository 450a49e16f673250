'use client';

import { useApi } from '@/components/api/hooks';
import { Loaded } from '@/components/ui/states';
import { SigningSecret } from '@/components/widget/signing-secret';
import { WidgetForm } from '@/components/widget/widget-form';
import { getMe } from '@/lib/protocol/api/auth';
import { getWidgetSettings } from '@/lib/protocol/api/widget';

export default function WidgetSettingsPage() {
  const settings = useApi(getWidgetSettings);
  const owner = useApi(getMe).data?.scopes.includes('settings:write');
  return (
    <Loaded query={settings}>
      {(saved) => (
        <>
          <WidgetForm saved={saved} />
          {owner && <SigningSecret />}
        </>
      )}
    </Loaded>
  );
}
