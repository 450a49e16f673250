import type { Manifest } from './skill';
import {
  type Comparison,
  edgesOf,
  PLACEHOLDER,
  SKILL_TOOL_PREFIX,
  toolOf,
  type Variable,
  type Workflow,
  type WorkflowNode,
} from './workflow';

type Types = Map<string, Variable['type']>;

/** Why a skill's settings do not fit its runtime, or undefined when they do. It is asked when a version is saved. */
export function runtimeFault({ runtime, workflow, tools }: Manifest): string | undefined {
  if (runtime === 'supervisor' && (tools.length === 0 || !tools.every((tool) => tool.startsWith(SKILL_TOOL_PREFIX)))) {
    return 'tools: A supervisor requests its specialists, as skill_NAME, and nothing else.';
  }
  if (runtime !== 'workflow') return workflow && 'workflow: Only the workflow runtime follows a workflow.';
  if (!workflow) return 'workflow: The workflow runtime needs a workflow.';
  const [fault] = workflowFaults(workflow, tools);
  return fault && `workflow: ${fault}`;
}

function* workflowFaults({ state, nodes }: Workflow, tools: string[]): Generator<string> {
  const types: Types = new Map([['message', 'string']]);
  for (const [name, { type, prefix }] of Object.entries(state)) {
    if (types.has(name)) yield `The variable ${name} is built in.`;
    if (prefix && type !== 'string') yield `The variable ${name} has a prefix, so it must be a string.`;
    types.set(name, type);
  }
  const ids = nodes.map(({ id }) => id);
  for (const [index, node] of nodes.entries()) {
    if (ids.indexOf(node.id) < index) yield `Two nodes are called ${node.id}.`;
    for (const { to } of edgesOf(node)) if (!ids.includes(to)) yield `${node.id} leads to ${to}, which is not a node.`;
    for (const fault of nodeFaults(node, types, tools)) yield `${node.id} ${fault}`;
  }
  const given = Object.keys(state).filter((name) => state[name]?.input || state[name]?.prefix);
  yield* pathFaults(nodes, ['message', ...given]);
}

function variablesReadBy(node: WorkflowNode): string[] {
  if (node.type === 'condition') return node.when.map(({ variable }) => variable);
  const templates = JSON.stringify(node.type === 'message' ? node.text : node.arguments);
  return [...templates.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

const variablesSavedBy = (node: WorkflowNode) => ('save' in node ? Object.keys(node.save) : []);

function* nodeFaults(node: WorkflowNode, types: Types, tools: string[]): Generator<string> {
  for (const name of [...variablesReadBy(node), ...variablesSavedBy(node)]) {
    if (!types.has(name)) yield `uses ${name}, which is not in the state.`;
  }
  if (node.type === 'condition') {
    for (const comparison of node.when) yield* comparisonFaults(comparison, types);
  } else if (node.type === 'message') {
    if (node.hand_over && node.next) yield 'hands over, so nothing can follow it.';
  } else if (!tools.includes(toolOf(node))) {
    yield `needs ${toolOf(node)} among the skill's tools.`;
  }
}

function* comparisonFaults({ variable, is, value }: Comparison, types: Types): Generator<string> {
  const type = types.get(variable);
  if (is === 'set' || is === 'unset') {
    if (value !== undefined) yield `asks whether ${variable} is ${is}, which takes no value.`;
  } else if (typeof value !== type) {
    yield `must compare ${variable} with a ${type}.`;
  } else if (is !== '=' && is !== '!=' && type !== 'number') {
    yield `uses ${is} on ${variable}, which is not a number.`;
  }
}

/** With no loop every run ends, and each node is visited after all that can come before it. */
function* pathFaults(nodes: WorkflowNode[], given: string[]): Generator<string> {
  const leadsTo = (from: WorkflowNode, to: WorkflowNode) => edgesOf(from).some((edge) => edge.to === to.id);
  const knownAfter = new Map<WorkflowNode, string[]>();
  let left = nodes;
  while (left.length > 0) {
    const node = left.find((to) => !left.some((from) => leadsTo(from, to)));
    if (!node) return yield `These nodes are in a loop, or follow one: ${left.map(({ id }) => id).join(', ')}.`;
    const before = nodes.filter((from) => leadsTo(from, node));
    if (before.length === 0 && node !== nodes[0]) yield `Nothing leads to ${node.id}. A run starts at the first node.`;
    const known = new Set([...given, ...before.flatMap((from) => knownAfter.get(from) ?? [])]);
    const unknown = variablesReadBy(node).find((name) => !known.has(name));
    if (unknown) yield `${node.id} uses ${unknown}, which nothing before it sets.`;
    knownAfter.set(node, [...known, ...variablesSavedBy(node)]);
    left = left.filter((other) => other !== node);
  }
}
