'use client';

import { useApi } from '@/components/api/hooks';
import { Loaded } from '@/components/ui/states';
import { WidgetForm } from '@/components/widget/widget-form';
import { getWidgetSettings } from '@/lib/protocol/api/widget';

export default function WidgetSettingsPage() {
  const settings = useApi(getWidgetSettings);
  return <Loaded query={settings}>{(saved) => <WidgetForm saved={saved} />}</Loaded>;
}
