import { test as base, expect, say } from '../support/browser';
import { startModelServer } from '../support/model-server';
import { startProduct } from '../support/product';

const FIRST = 'You can ask for a refund within 30 days';

// The model writes one whole sentence and the start of another, then stalls.
const test = base.extend({
  product: async ({ database }, use) => {
    const model = await startModelServer([
      { text: `${FIRST} [1]. After that you get 999`, breaks: 'hang' },
      `In short, you have 30 days [1].`,
    ]);
    const product = await startProduct({ kind: database, env: model.env });
    await use(product);
    await product.stop();
    await model.close();
  },
});

test('verified sentences stream in, survive a reload and a drop, and Stop ends the run', async ({
  customer,
  product,
}) => {
  await customer.goto('/');
  await say(customer, 'How long do I have to ask for a refund?');
  await expect(customer.getByText(FIRST)).toBeVisible();
  await expect(customer.getByText('Writing an answer')).toBeVisible();

  await customer.reload();
  await expect(customer.getByText(FIRST)).toHaveCount(1);

  await customer.context().setOffline(true);
  await expect(customer.getByText('Reconnecting')).toBeVisible();
  await customer.context().setOffline(false);
  await expect(customer.getByText('Reconnecting')).toBeHidden();
  await expect(customer.getByText(FIRST)).toHaveCount(1);
  await expect(customer.getByText('999')).toHaveCount(0);

  await customer.getByRole('button', { name: 'Stop' }).click();
  await expect(customer.getByRole('button', { name: 'Stop' })).toBeHidden();
  expect((await product.admin.get('/api/skill-runs')).body.items).toMatchObject([{ status: 'cancelled' }]);

  await say(customer, 'Say that more simply');
  await expect(customer.getByText('In short, you have 30 days')).toBeVisible();
  await expect(customer.getByRole('list', { name: 'Sources' })).toBeVisible();
});
