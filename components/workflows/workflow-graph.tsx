'use client';

import { Bot, MessageSquare, ShieldCheck, Split, Wrench } from 'lucide-react';
import { type RefObject, useEffect, useId, useMemo, useRef, useState } from 'react';
import { useApi } from '@/components/api/hooks';
import { Card, Section } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { formatName } from '@/components/ui/format';
import { ErrorState } from '@/components/ui/states';
import type { Run } from '@/lib/protocol/api/runs';
import { getWorkflow } from '@/lib/protocol/api/workflows';
import type { RunEvent } from '@/lib/protocol/events';
import type { Workflow, WorkflowNode } from '@/lib/protocol/workflow';
import { layOut, NODE } from './layout';

const icons = { tool: Wrench, agent: Bot, condition: Split, approval: ShieldCheck, message: MessageSquare };

function detailOf(node: WorkflowNode): string {
  if (node.type === 'message') return typeof node.text === 'string' ? node.text : node.text.en;
  if (node.type !== 'condition') return node.type === 'agent' ? node.skill : node.tool;
  const comparisons = node.when.map(({ variable, is, value }) =>
    value === undefined ? `${variable} is ${is}` : `${variable} ${is} ${value}`,
  );
  return comparisons.join(node.match === 'all' ? ' and ' : ' or ');
}

/** Any smaller, and the labels could not be read. */
const SMALLEST_ZOOM = 0.75;

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

function Graph({ workflow, path }: { workflow: Workflow; path?: string[] }) {
  const { width, height, nodes, edges } = useMemo(() => layOut(workflow), [workflow]);
  const arrow = useId();
  const frame = useRef<HTMLElement>(null);
  const room = useWidth(frame);
  const zoom = Math.min(Math.max(room / width, SMALLEST_ZOOM), 1);
  // Where it still does not fit, the graph opens where the run is, or at its start.
  const { x: focus = 0 } = nodes.find(({ node }) => node.id === path?.at(-1)) ?? nodes[0] ?? {};
  useEffect(() => {
    frame.current?.scrollTo({ left: focus * zoom - room / 2 });
  }, [focus, zoom, room]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a graph wider than the screen
    <section ref={frame} aria-label="Workflow graph" tabIndex={0} className="overflow-x-auto">
      <div className="relative mx-auto" style={{ width, height, zoom }}>
        <svg aria-hidden width={width} height={height} className="absolute inset-0">
          {edges.map((edge, index) => {
            const isTaken = path?.some((id, step) => id === edge.from && path[step + 1] === edge.to);
            return (
              <g key={`${edge.from}:${edge.exit}`} className={isTaken ? 'text-accent' : 'text-border-strong'}>
                <marker
                  id={`${arrow}${index}`}
                  viewBox="0 0 8 8"
                  refX={8}
                  refY={4}
                  markerWidth={5}
                  markerHeight={5}
                  orient="auto"
                >
                  <path d="M0,0 L8,4 L0,8 Z" fill="currentColor" />
                </marker>
                <path
                  d={edge.path}
                  fill="none"
                  stroke="currentColor"
                  strokeWidth={1.5}
                  markerEnd={`url(#${arrow}${index})`}
                />
                <text
                  x={edge.x}
                  y={edge.y + 4}
                  textAnchor="middle"
                  strokeWidth={6}
                  paintOrder="stroke"
                  className={cn('stroke-surface text-xs', isTaken ? 'fill-accent' : 'fill-muted')}
                >
                  {edge.label}
                </text>
              </g>
            );
          })}
        </svg>
        <ul>
          {nodes.map(({ node, x, y }) => {
            const Icon = icons[node.type];
            const isVisited = path?.includes(node.id);
            const isCurrent = path?.at(-1) === node.id;
            return (
              <li
                key={node.id}
                title={detailOf(node)}
                aria-current={isCurrent ? 'step' : undefined}
                style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
                className={cn(
                  'absolute flex items-center gap-2 rounded-lg border px-2.5 text-xs',
                  isVisited ? 'border-accent bg-accent-soft' : 'border-border-strong bg-surface',
                  isCurrent && 'ring-2 ring-accent/40',
                )}
              >
                <Icon className={cn('size-4 shrink-0', isVisited ? 'text-accent' : 'text-muted')} />
                <div className="min-w-0">
                  <p className="truncate font-medium">{node.label ?? formatName(node.id)}</p>
                  <p className="truncate text-muted">{detailOf(node)}</p>
                </div>
                <span className="sr-only">{isVisited ? `${node.type}, on the path` : node.type}</span>
              </li>
            );
          })}
        </ul>
      </div>
    </section>
  );
}

/** A version's graph, with the nodes of `path` lit. It draws nothing for a skill that is not a workflow. */
export function WorkflowGraph({ name, version, path }: { name: string; version: string; path?: string[] }) {
  const { data, error, refresh } = useApi(getWorkflow, { params: { name, version } });
  if (error) return <ErrorState error={error} retry={refresh} />;
  if (!data?.workflow) return null;
  return (
    <Section title="Workflow">
      <Card>
        <Graph workflow={data.workflow} path={path} />
      </Card>
    </Section>
  );
}

/** The path that a run has taken in the given events. */
export function RunWorkflow({ run, events }: { run: Run; events: RunEvent[] }) {
  const path = events.flatMap((event) => (event.type === 'node.entered' ? [event.node] : []));
  return path.length > 0 && <WorkflowGraph name={run.skill} version={run.skill_version} path={path} />;
}
