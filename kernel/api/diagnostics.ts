import { checkConstruction } from "../base/signatures/wrap.ts";
import { CacheRecorder } from "../diagnostics/cache.ts";
import { type ResourceOptions, ResourceRecorder } from "../diagnostics/resources.ts";
import { TaskRecorder } from "../diagnostics/tasks.ts";
import { runtime } from "./runtime.ts";
import { type FileOptions, showProfile } from "./visualize.ts";

export { ProgressBar } from "../diagnostics/progress-bar.ts";

/** Records when and where each task ran. */
export class Profiler extends TaskRecorder {
  constructor(...args: []) {
    checkConstruction("Profiler", args);
    super();
  }

  visualize(options?: FileOptions): Promise<void> {
    return showProfile({ tasks: this.results }, options);
  }
}

/** Samples memory and processor use every `dt` seconds. */
export class ResourceProfiler extends ResourceRecorder {
  constructor(...args: [options?: ResourceOptions]) {
    checkConstruction("ResourceProfiler", args);
    super(runtime.store, args[0]);
  }

  visualize(options?: FileOptions): Promise<void> {
    return showProfile({ resources: this.results }, options);
  }
}

/** Records how large each result was, and how long it was held. */
export class CacheProfiler extends CacheRecorder {
  constructor(...args: []) {
    checkConstruction("CacheProfiler", args);
    super();
  }

  visualize(options?: FileOptions): Promise<void> {
    return showProfile({ cache: this.results }, options);
  }
}
