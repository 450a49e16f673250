import { getImport, listFiles, listImports } from '@/lib/knowledge/import/results';
import { recalledAnswers, recalledArticles } from '@/lib/knowledge/workbench/recall';
import { settleQuestions } from '@/lib/knowledge/workbench/refused';
import * as api from '@/lib/protocol/api/imports';
import * as workbench from '@/lib/protocol/api/imports-workbench';
import { type Route, route } from '../route';

export const importsRoutes: Route[] = [
  route(api.createImport, async ({ runtime, principal, files, body }) => ({
    id: await runtime.imports.upload(principal, files, body.visibility),
  })),
  route(api.listImports, ({ runtime, query }) => listImports(runtime.db, query)),
  route(api.getImport, ({ runtime, params }) => getImport(runtime.db, params.id)),
  route(api.listImportFiles, ({ runtime, params, query }) => listFiles(runtime.db, params.id, query)),

  route(api.createSource, ({ runtime, principal, body }) => runtime.imports.sources.add(principal, body)),
  route(api.listSources, ({ runtime, query }) => runtime.imports.sources.list(query)),
  route(api.updateSource, ({ runtime, params, body }) => runtime.imports.sources.schedule(params.id, body.sync_hours)),
  route(api.syncSource, ({ runtime, params }) => runtime.imports.sources.syncNow(params.id)),
  route(api.deleteSource, async ({ runtime, principal, params, query }) => {
    await runtime.imports.sources.remove(principal, params.id, query.articles);
    return { ok: true as const };
  }),

  route(workbench.listPastQuestions, async ({ runtime }) => ({
    items: await runtime.imports.pastQuestions(),
    next_cursor: null,
  })),
  route(workbench.listRefusedQuestions, ({ runtime, query }) => runtime.imports.refusedQuestions(query)),
  route(workbench.settleQuestions, async ({ runtime, body }) => {
    await settleQuestions(runtime.db, body.run_ids);
    return { ok: true as const };
  }),
  route(workbench.listRecalls, ({ runtime, query }) => recalledArticles(runtime.db, query)),
  route(workbench.listRecalledAnswers, ({ runtime, params, query }) => recalledAnswers(runtime.db, params.id, query)),
  route(workbench.settleRecall, ({ runtime, principal, params, body }) =>
    runtime.imports.settleRecall({ actor: principal, documentId: params.id, ...body }),
  ),
];
