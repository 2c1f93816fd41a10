// What a view needs from the place where it is shown: the editor, or a browser with no kernel behind it.
import type { Ask, Place, ViewReply, ViewRequest } from "../kernel/base/views.ts";
import type { LayOut } from "./graph/layout.ts";

export interface Host {
  readonly layOut: LayOut;
  readonly copy: (text: string) => void;
  readonly save: (name: string, text: string) => void;
  readonly ask?: Ask;
  readonly reveal?: (place: Place) => void;
}

export function editorHost(
  layOut: LayOut,
  post: (request: ViewRequest) => void,
  listen: (receive: (reply: ViewReply) => void) => void,
): Host {
  const waiting = new Map<number, (reply: ViewReply) => void>();
  let requests = 0;
  listen((reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  return {
    layOut,
    copy: (text) => post({ type: "copy", text }),
    save: (name, text) => post({ type: "save", name, text }),
    reveal: (place) => post({ type: "reveal", place }),
    ask: (name, args) =>
      new Promise((resolve, reject) => {
        const id = requests++;
        waiting.set(id, ({ answer, error }) =>
          error === undefined ? resolve(answer as never) : reject(new Error(error)),
        );
        post({ type: "query", id, name, args });
      }),
  };
}

export function browserHost(layOut: LayOut): Host {
  return {
    layOut,
    copy: (text) => void navigator.clipboard.writeText(text),
    save(download, text) {
      const href = URL.createObjectURL(new Blob([text]));
      Object.assign(document.createElement("a"), { download, href }).click();
      URL.revokeObjectURL(href);
    },
  };
}
