'use client';

import { useAction, useApi } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Confirm } from '@/components/ui/dialog';
import { Disclosure } from '@/components/ui/disclosure';
import { Actions } from '@/components/ui/form';
import { formatDateTime } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';
import { getCustomerSecret, rotateCustomerSecret } from '@/lib/protocol/api/auth';

const OVERLAP_HOURS = 24;

const example = `// On your server, for the signed-in customer only (with the jose package):
const token = await new SignJWT({ name: user.name, email: user.email })
  .setProtectedHeader({ alg: 'HS256' })
  .setSubject(String(user.id))
  .setExpirationTime('15m')
  .sign(new TextEncoder().encode(process.env.VOUCH_CUSTOMER_SECRET));

// In your page, before the widget's script. It is called again when a token expires:
window.vouchToken = () => fetch('/support-token').then((response) => response.text());`;

/** The secret with which the host site tells Vouch who a customer is. */
export function SigningSecret() {
  const current = useApi(getCustomerSecret);
  const rotate = useAction(rotateCustomerSecret, { success: 'New secret created' });
  const replace = (overlap_hours: number) => rotate.run({ body: { overlap_hours } });
  return (
    <Section
      title="Signed-in customers"
      description="Your site can sign who a customer is. Their conversations and tickets then follow them from device to device."
    >
      <Loaded query={current}>
        {({ secret, previous_until }) => (
          <Card className="flex flex-col gap-3">
            {secret ? (
              <Disclosure summary="Show the signing secret">
                <CodeBlock>{secret}</CodeBlock>
              </Disclosure>
            ) : (
              <p className="text-muted">There is no signing secret yet, so everybody chats as a visitor.</p>
            )}
            <Disclosure summary="How to sign a token">
              <CodeBlock>{example}</CodeBlock>
            </Disclosure>
            {previous_until && (
              <p className="text-muted">The previous secret works until {formatDateTime(previous_until)}.</p>
            )}
            <Actions>
              {secret ? (
                <>
                  <Confirm
                    danger
                    title="Revoke the secret?"
                    description="For a secret that has leaked. It stops working at once, and signed-in customers cannot chat until your site uses the new one."
                    action="Revoke and replace"
                    onConfirm={() => replace(0)}
                  >
                    <Button variant="danger">Revoke</Button>
                  </Confirm>
                  <Confirm
                    title="Rotate the secret?"
                    description={`You get a new secret. The old one works for ${OVERLAP_HOURS} more hours, while you update your site.`}
                    action="Rotate"
                    onConfirm={() => replace(OVERLAP_HOURS)}
                  >
                    <Button>Rotate</Button>
                  </Confirm>
                </>
              ) : (
                <Button loading={rotate.pending} onClick={() => replace(0)}>
                  Create a secret
                </Button>
              )}
            </Actions>
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
