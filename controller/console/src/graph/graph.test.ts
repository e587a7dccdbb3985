import assert from "node:assert/strict";
import { test } from "node:test";
import type { OverviewNode } from "../api/types";
import { commonPrefix } from "./labels.ts";
import { layOut } from "./layout.ts";
import { levelsOf } from "./levels.ts";
import { type Edge, graphOf } from "./model.ts";
import { drawnAs, MOST_NODES, type Query, select } from "./select.ts";
import { MOST_SPANS, simplify } from "./simplify.ts";

const SIGNS = { ">": "dependency", ":": "source", "/": "parent" } as const;

/** In "a>b a:c a/d", b depends on a, c has the source a, and d has the parent a. */
function edgesOf(text: string): Edge[] {
  return [...text.matchAll(/(\w+)([>:/])(\w+)/g)].map(([, from = "", sign, to = ""]) => {
    return { from, to, relation: SIGNS[sign as keyof typeof SIGNS] };
  });
}

function idsOf(edges: Edge[]): string[] {
  return [...new Set(edges.flatMap(({ from, to }) => [from, to]))].sort();
}

function node(object: string, more: Partial<OverviewNode> = {}): [string, OverviewNode] {
  const nothing = { revision: "", sources: [], dependsOn: [], parent: null, namespaces: [] };
  return [object, { object, state: "ready", owner: true, ...nothing, ...more }];
}

function graphFrom(text: string) {
  const edges = edgesOf(text);
  const incoming = Map.groupBy(edges, (edge) => edge.to);
  const needs = (id: string) => incoming.get(id)?.map((edge) => edge.from) ?? [];
  return graphOf(new Map(idsOf(edges).map((id) => node(id, { dependsOn: needs(id) }))));
}

function times(count: number, each: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => each(index)).join(" ");
}

for (const [name, given, lines] of [
  ["drops a dependency that a longer way implies", "a>b b>c c>d a>d a>c", "a>b b>c c>d"],
  ["keeps both sides of a diamond", "a>b a>c b>d c>d", "a>b a>c b>d c>d"],
  [
    "leads a source and a parent only to the first of a chain",
    "s:p s:a s:b p/a p/b a>b",
    "s:p p/a a>b",
  ],
  ["lets only dependencies imply a dependency", "a/b b>c a>c", "a/b b>c a>c"],
  ["keeps all of a cycle, and one way into it", "s>a s>b a>b b>a", "s>b a>b b>a"],
  ["keeps a dependency on itself", "a>a", "a>a"],
  ["draws no fan from a source", times(9, (i) => `s:n${i}`), ""],
  [
    "draws no fan from a parent, nor its children's sources",
    `${times(9, (i) => `p/n${i}`)} s:n1 n1>n2`,
    "n1>n2",
  ],
  ["draws every dependant of a hub", times(9, (i) => `a>n${i}`), times(9, (i) => `a>n${i}`)],
] as const) {
  test(name, () => assert.deepEqual(simplify(edgesOf(given)).lines, edgesOf(lines)));
}

test("draws every line on request", () => {
  const edges = edgesOf(`${times(9, (i) => `p/n${i}`)} n0>n1 n1>n2 n0>n2`);
  assert.deepEqual(simplify(edges, true).lines, edges);
});

test("finds just the dependencies of a cycle", () => {
  const { cyclic } = simplify(edgesOf("s>a a>b b>c c>a c>d p/q q>p"));
  assert.deepEqual([...cyclic], edgesOf("a>b b>c c>a"));
});

for (const [name, given, levels] of [
  ["sets a node after the last of its needs", "a>b b>c a>c a>d", { a: 1, b: 2, c: 3, d: 2 }],
  ["sets a root beside the first that needs it", "a>b b>c r>c", { a: 1, b: 2, c: 3, r: 2 }],
  ["gives each member of a cycle its own level", "a>b b>c c>a", { a: 3, b: 1, c: 2 }],
] as const) {
  const edges = edgesOf(given);
  test(name, () => assert.deepEqual(Object.fromEntries(levelsOf(idsOf(edges), edges)), levels));
}

for (const [names, prefix] of [
  ["shop-eu-db shop-eu-web", "shop-eu-"],
  ["shop-db shop-db-backup", "shop-"],
  ["shop-db shopping-db", ""],
  ["app-1 app-2", ""],
] as const) {
  test(`takes "${prefix}" from ${names}`, () =>
    assert.equal(commonPrefix(names.split(" ")), prefix));
}

const CHAIN = "a>b b>c c>d x>c b>y z>z";
const selections: [string, Partial<Query> & { most?: number; before?: string }, string][] = [
  ["shows all that fits", {}, "abcdxyz"],
  ["shows a match with its direct needs", { matches: ({ object }) => object === "c" }, "bcx"],
  ["shows both sides of a focus, and no siblings", { focus: "c" }, "abcdx"],
  ["shows nothing for an unknown focus", { focus: "nobody" }, ""],
  ["bounds a focus to its nearest", { focus: "c", most: 4 }, "bcdx"],
  ["starts from what is urgent", { urgent: ["y"], most: 4 }, "aby"],
  ["takes the first if nothing is urgent", { most: 2 }, "ab"],
  ["keeps what has recovered", { before: "aby", most: 4 }, "aby"],
  ["moves on to a new failure", { before: "aby", urgent: ["z"], most: 4 }, "z"],
];
for (const [name, { most, before = "", ...query }, shown] of selections) {
  test(name, () => {
    const whole = { focus: "", matches: undefined, urgent: [], ...query };
    const selection = select(graphFrom(CHAIN), whole, new Set(before), most);
    assert.equal([...selection.shown].sort().join(""), shown);
  });
}

test("folds a chart into its release, keeps what is missing and leaves out an Alert", () => {
  const [release, gone] = ["HelmRelease.helm.x/n/a", "HelmRelease.helm.x/n/gone"];
  const [chart, repository] = ["HelmChart.source.x/n/a", "HelmRepository.source.x/n/a"];
  const graph = graphOf(
    new Map([
      node(release, { sources: [chart], dependsOn: [gone], parent: release }),
      node(chart, { owner: false, sources: [repository] }),
      node(repository, { owner: false, parent: release }),
      node("Alert.notification.x/n/a", { owner: false }),
    ]),
  );
  assert.deepEqual([...graph.keys()], [release, gone, repository]);
  assert.deepEqual(
    [...graph.values()].flatMap(({ needs }) => needs),
    [
      { from: gone, to: release, relation: "dependency" },
      { from: repository, to: release, relation: "source" },
    ],
  );
  assert.equal(graph.get(gone)?.node, undefined);
  assert.equal(drawnAs(graph, chart), release);
});

test("bounds a chain of 10,000 around its failure", () => {
  const graph = graphFrom(times(9_999, (i) => `n${i}>n${i + 1}`));
  const { shown, total } = select(graph, { focus: "", matches: undefined, urgent: ["n5000"] });
  assert.deepEqual([shown.size, total, shown.has("n5000")], [MOST_NODES, 10_000, true]);
});

const last = MOST_NODES - 1;
for (const [name, given] of [
  ["a chain with shortcuts", times(last, (i) => `n${i}>n${i + 1} n0>n${i + 1}`)],
  ["a ring", times(MOST_NODES, (i) => `n${i}>n${(i + 1) % MOST_NODES}`)],
  ["two full levels", times(60, (i) => times(60, (j) => `a${i}>b${j}`))],
  ["a tangle", times(300, (i) => `n${(i * i) % 113}>n${(i * 7 + 3) % MOST_NODES}`)],
  ["a crowd of pairs", times(50, (i) => `p/a${i} a${i}/b${i} s:a${i}`)],
] as const) {
  for (const everything of [false, true]) {
    test(`lays out ${name} with no overlap${everything ? ", with every line" : ""}`, () => {
      const edges = edgesOf(given);
      const members = idsOf(edges).map((id) => ({ id, role: "owner" as const }));
      const { boxes, lines, width, height } = layOut(members, edges, 1300, everything);
      assert.equal(boxes.size, members.length);
      assert.ok(lines.length <= MOST_SPANS);
      for (const a of boxes.values()) {
        assert.ok(a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height, a.id);
        const over = [...boxes.values()].filter(
          (b) =>
            a.x < b.x + b.width &&
            b.x < a.x + a.width &&
            a.y < b.y + b.height &&
            b.y < a.y + a.height,
        );
        assert.deepEqual(over, [a]);
      }
    });
  }
}
