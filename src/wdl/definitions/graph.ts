// Computes a value for each node of a directed graph from all the nodes that it leads to, in linear time, even if the
// graph has cycles.

/** A node whose edges are being followed. */
interface Visit<Node> {
  edges: Node[];
  followed: number;
  /**
   * The node's index on the stack of nodes that have no component yet, and the lowest such index that the node is known
   * to lead back to (Tarjan's "low link").
   */
  index: number;
  lowest: number;
}

/**
 * Returns a function that gives the summary of a node's strongly connected component: the nodes that all lead to one
 * another, or else the node alone. `summarize` gets the component's `members` and, in `below`, the summaries of the
 * components that they have edges to. Summaries are cached by node, so `rest` must always be the same for a given node.
 * This is Tarjan's algorithm, without recursion.
 */
export function byComponent<Node extends object, Rest extends unknown[], Summary>(
  edgesOf: (node: Node, ...rest: Rest) => Node[],
  summarize: (members: Node[], below: Summary[], ...rest: Rest) => Summary,
): (node: Node, ...rest: Rest) => Summary {
  const summaries = new WeakMap<Node, Summary>();
  const summaryOf = (node: Node) => summaries.get(node) as Summary;

  function search(start: Node, rest: Rest): void {
    const stack: Node[] = [];
    const visits = new Map<Node, Visit<Node>>();
    const path: Visit<Node>[] = [];

    function enter(node: Node): void {
      const visit = { edges: edgesOf(node, ...rest), followed: 0, index: stack.length, lowest: stack.length };
      stack.push(node);
      visits.set(node, visit);
      path.push(visit);
    }

    function close(members: Node[]): void {
      const below: Summary[] = [];
      for (const member of members) {
        for (const node of visits.get(member)?.edges ?? []) if (summaries.has(node)) below.push(summaryOf(node));
        visits.delete(member);
      }
      const summary = summarize(members, below, ...rest);
      for (const member of members) summaries.set(member, summary);
    }

    enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = visit.edges[visit.followed++];
      if (next) {
        const known = visits.get(next);
        if (known) visit.lowest = Math.min(visit.lowest, known.index);
        else if (!summaries.has(next)) enter(next);
        continue;
      }
      path.pop();
      const before = path.at(-1);
      if (visit.lowest === visit.index) close(stack.splice(visit.index));
      else if (before) before.lowest = Math.min(before.lowest, visit.lowest);
    }
  }

  return (node, ...rest) => {
    if (!summaries.has(node)) search(node, rest);
    return summaryOf(node);
  };
}

/** Returns a function that tells whether `test` holds for a node, or for any node that can be reached from it. */
export function anyReached<Node extends object, Rest extends unknown[]>(
  edgesOf: (node: Node, ...rest: Rest) => Node[],
  test: (node: Node, ...rest: Rest) => boolean,
): (node: Node, ...rest: Rest) => boolean {
  return byComponent<Node, Rest, boolean>(
    edgesOf,
    (members, below, ...rest) => below.includes(true) || members.some((member) => test(member, ...rest)),
  );
}
