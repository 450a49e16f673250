import { can, isPublic } from '@/lib/policy/principals';
import type { CatalogueEntry } from '@/lib/protocol/api/skills';
import type { Principal } from '@/lib/protocol/scopes';
import { isOpenDownload, type ListedSkill } from './directory';

export const mayDownload = (principal: Principal, listed: ListedSkill) =>
  isOpenDownload(listed) || can(principal, 'skills:read');

/** Null when the viewer may neither run nor download the skill, and so should not learn of it. */
export function catalogueEntryOf(principal: Principal, listed: ListedSkill): CatalogueEntry | null {
  const { skill, current } = listed;
  const canRun = isPublic(principal) ? skill.openToVisitors : can(principal, 'runs:write');
  const canDownload = mayDownload(principal, listed);
  if (!skill.published || !(canRun || canDownload)) return null;
  return {
    name: skill.name,
    description: current.description,
    version: skill.published,
    input_schema: current.manifest.input_schema ?? null,
    can_run: canRun,
    sha256: canDownload ? current.sha256 : null,
  };
}
