import { z } from 'zod';

export const workflow = z.record(z.string(), z.unknown());
