/** Settles as the promise does, unless the signal is aborted first. That ends the waiting, and not the work. */
export function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason as Error);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
