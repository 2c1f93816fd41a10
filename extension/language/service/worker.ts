// The thread that runs TypeScript, whose checks would hold up every other extension.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { FromService, ToService } from "../protocol.ts";
import { answer } from "./features.ts";
import { Project, type Typings } from "./project.ts";

const port = parentPort as MessagePort;
const projects = new Map<string, Project>();

port.on("message", (message: ToService) => {
  if ("closed" in message) {
    projects.get(message.closed)?.service.dispose();
    projects.delete(message.closed);
    return;
  }
  const { id, name, notebook, cursor, args } = message;
  try {
    const project = projects.get(notebook.id) ?? new Project(workerData as Typings);
    projects.set(notebook.id, project);
    project.update(notebook);
    port.postMessage({ id, answer: answer(project, name, cursor, args) } satisfies FromService);
  } catch (error) {
    port.postMessage({ id, error: (error as Error).message } satisfies FromService);
  }
});
