// The type of a user function's results, which only running it on real rows can show.
import { Disproved } from "../../../base/errors.ts";
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { commonType, settled, UNKNOWN } from "../../../compute/convert/infer.ts";
import { keysOf, type Layer } from "../../../graph/layer.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import { type DataType, typeName } from "../../../values/types.ts";

/** What a task is told of a `ResultType`. */
export interface Expectation {
  readonly id: string;
  readonly seen: DataType;
  /** Whether that is from an earlier computation. The function's outer variables may have changed since. */
  readonly isOld: boolean;
}

/** The type of the results that this computation has had. */
export function typeSoFar(expected: Expectation | undefined): DataType {
  return expected && !expected.isOld ? expected.seen : UNKNOWN;
}

/** Throws `Disproved` unless the results so far allow for these. */
export function checkResults({ id, seen, isOld }: Expectation, found: DataType): void {
  if (found.kind === "unknown") return;
  if (typeName(isOld ? found : commonType(seen, found)) !== typeName(seen)) throw new Disproved(id, found);
}

export class ResultType implements Guess {
  static #count = 0;
  /** How often any result's type has been learned. An attempt that ends without that is a computation's last. */
  static #lessons = 0;

  readonly id = `result-${ResultType.#count++}`;
  /** What the schema says. */
  type = UNKNOWN;
  #seen = UNKNOWN;
  #isOld = false;

  learn(fact: unknown): void {
    this.#seen = commonType(this.#isOld ? UNKNOWN : this.#seen, fact as DataType);
    this.type = settled(this.#seen);
    this.#isOld = false;
    ResultType.#lessons++;
  }

  /** Results of the type so far are held, so later ones may only widen it. */
  keep(): void {
    this.#isOld = false;
  }

  /**
   * Makes the layer that runs the function. While the type is unknown, its first result that is not missing ends the
   * attempt, so nothing that reads it runs before it has a type.
   */
  lower(stage: Stage, make: (expected: Expectation) => Layer): Eventually<Layer> {
    const layer = make({ id: this.id, seen: this.#seen, isOld: this.#isOld });
    if (stage.isDraft) return layer;
    const lessons = ResultType.#lessons;
    stage.defer(() => (this.#isOld ||= ResultType.#lessons === lessons));
    if (this.type.kind !== "unknown") return layer;
    return andThen(stage.run(keysOf(layer)), () => {
      throw new Disproved(this.id, UNKNOWN);
    });
  }
}

/** Lowers a function's node, whose type may have been declared. */
export function lowerFunction(
  result: ResultType | undefined,
  stage: Stage,
  make: (expected?: Expectation) => Layer,
): Eventually<Layer> {
  return result ? result.lower(stage, make) : make();
}
