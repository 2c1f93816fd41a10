// A graph that can be explored: zoom, search, layers that open, and one node at a time with its edges and origin.
import type { Activity, Graph, GraphView } from "../../kernel/base/views.ts";
import { latestOnly, onKeys, partOf, toElement } from "../dom.ts";
import type { Host } from "../host.ts";
import { markup } from "../markup.ts";
import { iconButton, zoomButtons, zoomKeys } from "../toolkit.ts";
import { describeGraph, describeNode, graphDrawing } from "./drawing.ts";
import type { Layout } from "./layout.ts";
import { type OpenedGraph, withOpened } from "./opened.ts";
import { Viewport } from "./viewport.ts";

const HELP =
  "Task graph. Plus and minus zoom, 0 fits, the arrow keys pan, N and P go to the next and previous node, " +
  "Enter opens or closes a layer, and G goes to its line.";

interface Shown {
  readonly graph: OpenedGraph;
  readonly layout: Layout;
  readonly nodes: readonly SVGElement[];
}

export class GraphExplorer {
  readonly element: HTMLElement;
  readonly #host: Host;
  readonly #viewport: Viewport;
  readonly #opened = new Set<number>();
  #graph: Graph;
  #shown: Shown | undefined;
  #selected = -1;
  #states: Activity["nodes"] = [];

  constructor(view: GraphView, host: Host) {
    this.#host = host;
    this.#graph = view;
    const toggle = markup`<label><input type="checkbox" ${view.isOptimized && "checked"}>Optimized</label>`;
    this.element = toElement(markup`
      <figure class="card graph">
        <figcaption class="bar">
          <span class="title"></span>${view.counterpart && toggle}
          <input type="search" placeholder="Search" aria-label="Search the nodes">
        </figcaption>
        <div class="frame" tabindex="0" role="application" aria-label="${HELP}"></div>
        <footer><span class="status" role="status"></span><button class="link" title="Go to the line (G)" hidden></button></footer>
      </figure>`);
    const frame = partOf(this.element, ".frame");
    this.#viewport = new Viewport(frame);
    partOf(this.element, ".bar").append(
      ...zoomButtons(this.#viewport),
      iconButton("Save as SVG", "save", () => this.#save()),
    );
    onKeys(frame, {
      ...zoomKeys(this.#viewport),
      n: () => this.#step(1),
      p: () => this.#step(-1),
      g: () => this.#reveal(),
      enter: () => this.#toggle(),
    });
    this.#search.addEventListener("input", () => this.#markMatches());
    onKeys(this.#search, { enter: () => this.#step(1) });
    partOf(this.element, ".link").addEventListener("click", () => this.#reveal());
    this.element.querySelector("[type=checkbox]")?.addEventListener("change", () => {
      this.#graph = this.#graph === view ? (view.counterpart as Graph) : view;
      this.#opened.clear();
      this.#draw();
    });
    this.#draw();
  }

  /** Colours the nodes by what their tasks are doing. */
  showStates(states: Activity["nodes"]): void {
    this.#states = states;
    const { nodes = [], graph } = this.#shown ?? {};
    nodes.forEach((node, at) => {
      const state = states.at(graph?.sources[at] as number);
      if (!state) return;
      node.dataset.state = state[0];
      node.style.setProperty("--share", `${state[1]}`);
    });
  }

  get #search(): HTMLInputElement {
    return partOf(this.element, "[type=search]");
  }

  #say(text: string): void {
    partOf(this.element, ".status").textContent = text;
  }

  readonly #await = latestOnly<[OpenedGraph, Layout]>(
    ([graph, layout]) => this.#show(graph, layout),
    (message) => this.#say(message),
  );

  #draw(): void {
    const graph = withOpened(this.#graph, this.#opened);
    partOf(this.element, ".title").textContent = describeGraph(graph);
    this.#say("Laying out…");
    this.#await(this.#host.layOut(graph).then((layout) => [graph, layout]));
  }

  #show(graph: OpenedGraph, layout: Layout): void {
    const source = this.#shown?.graph.sources[this.#selected];
    const drawing = toElement(graphDrawing(graph, layout));
    const nodes = [...drawing.querySelectorAll<SVGElement>(".node")];
    this.#shown = { graph, layout, nodes };
    this.#viewport.show(drawing, layout);
    nodes.forEach((node, position) => {
      node.addEventListener("pointerenter", () => this.#select(position));
      node.addEventListener("click", () => {
        this.#select(position);
        if (graph.level === "layers") this.#toggle();
        else this.#reveal();
      });
    });
    this.#select(graph.sources.indexOf(source ?? -1));
    if (this.#search.value) this.#markMatches();
    this.showStates(this.#states);
  }

  #select(position: number): void {
    this.#selected = position;
    for (const element of this.element.querySelectorAll(".selected")) element.classList.remove("selected");
    for (const edge of this.element.querySelectorAll(`[data-ends~="${position}"]`)) edge.classList.add("selected");
    const [element, node] = [this.#shown?.nodes[position], this.#shown?.graph.nodes[position]];
    element?.classList.add("selected");
    const hint = this.#graph.level === "layers" ? "Click a layer to open or close it." : "";
    this.#say(node ? [describeNode(node), element?.dataset.state].filter(Boolean).join(" · ") : hint);
    const link = partOf<HTMLButtonElement>(this.element, ".link");
    Object.assign(link, { hidden: !node?.origin, disabled: !this.#host.reveal, textContent: node?.origin ?? "" });
  }

  /** Moves in reading order, among the nodes that match the search. */
  #step(by: number): void {
    if (!this.#shown) return;
    const { boxes } = this.#shown.layout;
    const order = this.#matches().sort((a, b) => boxes[a].x - boxes[b].x || boxes[a].y - boxes[b].y);
    const from = order.indexOf(this.#selected);
    this.#select(order.at(((from < 0 && by < 0 ? 0 : from) + by) % order.length) ?? -1);
    this.#shown.nodes[this.#selected]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #matches(): number[] {
    const wanted = this.#search.value.toLowerCase();
    const texts = this.#shown?.graph.nodes.map((node) => `${describeNode(node)} ${node.origin ?? ""}`) ?? [];
    return [...texts.keys()].filter((position) => texts[position].toLowerCase().includes(wanted));
  }

  #markMatches(): void {
    const matches = new Set(this.#matches());
    this.#shown?.nodes.forEach((node, position) => node.classList.toggle("unmatched", !matches.has(position)));
    this.#select(-1);
    if (this.#search.value) this.#say(`${matches.size} of ${this.#shown?.nodes.length} nodes match.`);
  }

  #toggle(): void {
    const source = this.#shown?.graph.sources[this.#selected];
    if (source === undefined || !this.#graph.nodes[source]?.layer) return;
    if (!this.#opened.delete(source)) this.#opened.add(source);
    this.#draw();
  }

  #reveal(): void {
    const place = this.#shown?.graph.nodes[this.#selected]?.place;
    if (place) this.#host.reveal?.(place);
  }

  #save(): void {
    if (this.#shown) this.#host.save("graph.svg", graphDrawing(this.#shown.graph, this.#shown.layout).source);
  }
}
