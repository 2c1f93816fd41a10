// Greedy operator ordering (Fegaras, 1998): of all pairs that share a key, the one with the smallest result is joined first.
import { Join, joinedRows } from "../../exec/join/join.ts";
import { type JoinField, LEFT, type Pair, RIGHT } from "../../exec/join/spec.ts";
import { bindColumn } from "../../expr/bind.ts";
import { widthOf } from "../../plan/estimates.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import type { EquivalenceClass, JoinGraph } from "./join-graph.ts";

/** Some relations, joined. */
interface Component {
  readonly frame: FrameExpr;
  /** What it calls the columns of each class. Until a relation is joined, it may have several of one class. */
  readonly names: ReadonlyMap<EquivalenceClass, readonly string[]>;
}

interface Candidate {
  readonly sides: Pair<Component>;
  readonly keys: Pair<readonly string[]>;
  /** The classes that the result, or a later join, reads. */
  readonly kept: readonly EquivalenceClass[];
  readonly bytes: number;
}

export function orderJoins(graph: JoinGraph, relations: readonly FrameExpr[]): FrameExpr {
  const { top, outputs } = graph;
  if (!outputs || relations.some(({ estimate }) => !estimate)) return graph.asWritten(relations);
  const wanted = new Set(outputs);
  const classes = [...new Set([...graph.keys, ...outputs])];
  let components = relations.map((frame, at): Component => {
    const own = classes.map(
      (each) => [each, each.flatMap(({ relation, name }) => (relation === at ? [name] : []))] as const,
    );
    return { frame, names: new Map(own.filter(([, names]) => names.length > 0)) };
  });
  for (;;) {
    const candidates = components.flatMap((left, at) =>
      components.slice(at + 1).flatMap((right) => candidateOf([left, right], components, wanted) ?? []),
    );
    const { sides, keys, kept } = candidates.reduce((a, b) => (b.bytes < a.bytes ? b : a));
    const joined = (fields: readonly JoinField[]): Join =>
      new Join([sides[LEFT].frame, sides[RIGHT].frame], { how: "inner", keys, fields }, { isLoose: true });
    if (components.length === 2)
      return joined(top.spec.fields.map((field, at) => ({ ...field, from: sourceOf(outputs[at], sides) })));
    const taken = new Set<string>();
    const fields = kept.map((each): JoinField => {
      let { name } = each[0];
      while (taken.has(name)) name += "_";
      taken.add(name);
      return { name, from: sourceOf(each, sides), isIndex: false };
    });
    const both = { frame: joined(fields), names: new Map(kept.map((each, at) => [each, [fields[at].name]])) };
    components = components.flatMap((each) => (each === sides[LEFT] ? [both] : each === sides[RIGHT] ? [] : [each]));
  }
}

function candidateOf(
  sides: Pair<Component>,
  all: readonly Component[],
  wanted: ReadonlySet<EquivalenceClass>,
): Candidate | undefined {
  const [left, right] = sides.map(({ names }) => names);
  const pairs = [...left].flatMap(([each, own]) => own.flatMap((a) => right.get(each)?.map((b) => [a, b]) ?? []));
  if (pairs.length === 0) return undefined;
  const keys = [LEFT, RIGHT].map((side) => pairs.map((pair) => pair[side]));
  const isRead = (each: EquivalenceClass): boolean =>
    wanted.has(each) || all.some((other) => !sides.includes(other) && other.names.has(each));
  const kept = [...new Set([...left.keys(), ...right.keys()])].filter(isRead);
  const widths = kept.map((each) => {
    const { frame, names } = sides[left.has(each) ? LEFT : RIGHT];
    return widthOf(bindColumn(names.get(each)?.[0] as string, frame.schema).type);
  });
  const rows = joinedRows([sides[LEFT].frame, sides[RIGHT].frame], { how: "inner", keys }) as number;
  return { sides, keys, kept, bytes: rows * widths.reduce((a, b) => a + b, 1) };
}

function sourceOf(each: EquivalenceClass, sides: Pair<Component>): Pair<string | undefined> {
  return sides.map(({ names }) => names.get(each)?.[0]);
}
