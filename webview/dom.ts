import type { Markup } from "./markup.ts";

export function toElement<E extends Element = HTMLElement>({ source }: Markup): E {
  const template = document.createElement("template");
  template.innerHTML = source;
  return document.adoptNode(template.content.firstElementChild as E);
}

/** The one part of a view that the selector names. */
export function partOf<E extends Element = HTMLElement>(parent: ParentNode, selector: string): E {
  return parent.querySelector(selector) as E;
}

/** The editor would take these keys as its own commands, so they go no further. */
export function onKeys(element: HTMLElement, actions: Partial<Record<string, () => void>>): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
}

/** Returns what starts a request. Only the latest one's answer or error is passed on. */
export function latestOnly<T>(
  use: (answer: T) => void,
  fail: (message: string) => void,
): (request: Promise<T>) => void {
  let latest: Promise<T>;
  return (request) => {
    latest = request;
    request.then(
      (answer) => latest === request && use(answer),
      (error: Error) => latest === request && fail(error.message),
    );
  };
}
