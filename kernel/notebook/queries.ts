// Answers the editor's queries.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Query, Reply } from "../base/messages.ts";

/** The global that answers the urgent queries which are waiting. Another thread has it called while this one is busy. */
export const ANSWER_URGENT = "__answerUrgentQueries";

/** Serves the port of urgent queries, and returns the function that answers any other. */
export function serveQueries(
  handle: (name: string, args: unknown) => unknown,
  urgent: MessagePort,
  send: (reply: Reply) => void,
): (query: Query) => void {
  const answer = ({ id, name, args }: Query): void => {
    const succeed = (result: unknown): void => send({ type: "reply", id, result });
    const fail = (error: unknown): void =>
      send({ type: "reply", id, error: error instanceof Error ? error.message : String(error) });
    try {
      const result = handle(name, args);
      // No promise settles during an interrupt, so a plain result must not go through one.
      if (result instanceof Promise) result.then(succeed).catch(fail);
      else succeed(result);
    } catch (error) {
      fail(error);
    }
  };
  const answerWaiting = (): void => {
    for (let next; (next = receiveMessageOnPort(urgent));) answer(next.message as Query);
  };
  Object.defineProperty(globalThis, ANSWER_URGENT, { value: answerWaiting });
  urgent.on("message", answer);
  return answer;
}
