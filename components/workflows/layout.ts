import dagre from '@dagrejs/dagre';
import { type Exit, edgesOf, type Workflow } from '@/lib/protocol/workflow';

export const NODE = { width: 176, height: 48 };

const exitLabels: Record<Exit, string> = {
  next: '',
  yes: 'yes',
  no: 'no',
  on_rejected: 'rejected',
  on_failure: 'failed',
};

interface Point {
  x: number;
  y: number;
}

/** A smooth line that leaves and reaches its ends exactly, and bends at the points between. */
function curveThrough([first, ...rest]: Point[]): string {
  const bends = rest.map((point, index) => {
    const following = rest[index + 1];
    if (!following) return `L${point.x},${point.y}`;
    return `Q${point.x},${point.y} ${(point.x + following.x) / 2},${(point.y + following.y) / 2}`;
  });
  return `M${first?.x},${first?.y} ${bends.join(' ')}`;
}

/** Places the graph from top to bottom. Positions are those of centres. */
export function layOut({ nodes }: Workflow) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 12, ranksep: 44, marginx: 4, marginy: 4 });
  const edges = nodes.flatMap((node) => edgesOf(node).map((edge) => ({ ...edge, from: node.id })));
  for (const { id } of nodes) graph.setNode(id, { ...NODE });
  for (const { from, to, exit } of edges) graph.setEdge(from, to, { width: 44, height: 14, labelpos: 'c' }, exit);
  dagre.layout(graph);

  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes: nodes.map((node) => ({ node, ...(graph.node(node.id) as Point) })),
    edges: edges.map((edge) => {
      const { points, x, y } = graph.edge(edge.from, edge.to, edge.exit) as Point & { points: Point[] };
      return { ...edge, x, y, label: exitLabels[edge.exit], path: curveThrough(points) };
    }),
  };
}
