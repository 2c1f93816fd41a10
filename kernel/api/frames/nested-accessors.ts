import { type Literal, toLiteral } from "../../frame/expr/expression.ts";
import { Accessor } from "./accessor.ts";
import { checkInteger } from "./arguments.ts";

export class ListAccessor<Self> extends Accessor<Self> {
  len(): Self {
    return this.apply("list.len");
  }

  /** A negative position counts from the end. Where a list is too short, the result is missing. */
  get(position: number): Self {
    return this.apply("list.get", checkInteger(position));
  }

  contains(value: Literal): Self {
    return this.apply("list.contains", { value: toLiteral(value) });
  }
}

export class StructAccessor<Self> extends Accessor<Self> {
  field(name: string): Self {
    return this.apply("struct.field", name);
  }
}
