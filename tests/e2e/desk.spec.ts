import { expect, expectAccessible, say, test } from '../support/browser';

/** Keeps a conversation's messages from loading until the returned function is called. */
async function holdThread(page) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/api/conversations/*/thread', (route) => released.then(() => route.fallback()));
  return release;
}

test('staff work a hand-over by keyboard, faster than it loads, while the customer watches', async ({
  staff,
  customer,
  product,
}) => {
  for (const { id } of (await product.admin.get('/api/conversations?view=open&limit=200')).body.items) {
    await product.admin.post(`/api/conversations/${id}/resolve`);
  }
  await staff.goto('/console/inbox');
  await expect(staff.getByText('Nobody is waiting')).toBeVisible();

  await customer.goto('/');
  await say(customer, 'I want to talk to a human');
  const row = staff.getByRole('list', { name: 'Conversations' }).getByRole('button');
  await expect(row).toContainText('Asked for a person');

  const messages = staff.getByRole('log', { name: 'Messages' });
  const loaded = await holdThread(staff);
  await staff.keyboard.press('j');
  await expect(messages).toBeVisible();
  await staff.keyboard.press('c');
  for (const [key, text] of [
    ['n', 'Second time, be careful'],
    ['r', 'Hello, <b>Sam</b> here'],
  ]) {
    await staff.keyboard.press(key);
    await staff.keyboard.type(text);
    await staff.keyboard.press('Control+Enter');
    await staff.keyboard.press('Escape');
  }
  loaded();
  await expect(row).toContainText('Sam Rivera');
  await expect(messages).toContainText(/I want to talk to a human.*Second time, be careful.*Hello, <b>Sam<\/b> here/s);
  await expect(customer.getByText('Hello, <b>Sam</b> here')).toBeVisible();
  await expect(customer.getByText('Second time')).toHaveCount(0);

  await say(customer, 'Thank you, Sam');
  await expect(messages).toContainText('Thank you, Sam');
  await expectAccessible(staff);

  await staff.keyboard.type('rGoodbye');
  for (const key of ['Control+Enter', 'Escape', 'e']) await staff.keyboard.press(key);
  await expect(customer.getByText('Goodbye')).toBeVisible();
  await expect(staff.getByText('Nobody is waiting')).toBeVisible();
  await say(customer, 'How long does standard shipping take?');
  await expect(customer.getByText(/3 to 5 business days/).first()).toBeVisible();
});

test('a figure leads to its conversation, whose ticket is approved, updated and erased', async ({ staff, product }) => {
  const customer = product.visitor();
  const { conversation_id } = await customer.ask('Can I return a teapot?');
  await customer.ask('Open a ticket: my teapot leaks', { conversation_id, until: 'approval.requested' });

  await staff.goto('/console');
  const figure = staff.getByRole('link', { name: /^\d+ Conversations$/ });
  await expect(figure).toBeVisible();
  await expectAccessible(staff);
  await figure.click();
  await staff.getByRole('button', { name: /return a teapot/ }).click();

  await staff.getByRole('button', { name: 'Approve' }).click();
  await staff.getByRole('link', { name: /^T-\d+/ }).click();
  await staff.getByRole('combobox', { name: 'Status' }).selectOption('resolved');
  await expect(staff.getByText('Status changed')).toBeVisible();
  await expectAccessible(staff);

  await staff.getByRole('link', { name: 'Open in the inbox' }).click();
  await staff.getByRole('button', { name: 'Erase', exact: true }).click();
  await staff.getByRole('button', { name: 'Erase conversation' }).click();
  await expect(staff.getByText('This conversation has been erased.')).toBeVisible();
  await expect(staff.getByText(/teapot/)).toHaveCount(0);
});

test('an owner adds a webhook, sees its secret once, and learns why a test failed', async ({ staff, product }) => {
  await staff.goto('/console/settings/notifications');
  await staff.getByRole('button', { name: 'Add webhook' }).click();
  await staff.getByLabel('URL').fill(`${product.url}/hook`);
  await expectAccessible(staff);
  await staff.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(staff.getByText(/^whsec_/)).toBeVisible();
  await staff.getByRole('button', { name: 'Done' }).click();

  await staff.getByRole('button', { name: 'Test' }).click();
  await expect(staff.getByRole('table', { name: 'Deliveries' })).toContainText('is an internal address');
  await staff.getByRole('button', { name: /^Remove http/ }).click();
  await staff.getByRole('button', { name: 'Remove destination' }).click();
  await expect(staff.getByText('Nobody is notified')).toBeVisible();
});
