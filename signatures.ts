// Reads what every public function takes from the kernel's types. The library checks each call against the result.
import { writeFileSync } from "node:fs";
import ts from "typescript";
import type { Kind, Parameter, Signature, SignatureTable, TypeId, ValueType } from "./kernel/base/signatures/table.ts";

const API = "kernel/api/index.ts";

const PRIMITIVES: readonly (readonly [ts.TypeFlags, Kind])[] = [
  [ts.TypeFlags.StringLike, "string"],
  [ts.TypeFlags.NumberLike, "number"],
  [ts.TypeFlags.BigIntLike, "bigint"],
  [ts.TypeFlags.ESSymbolLike, "symbol"],
  [ts.TypeFlags.Null, "null"],
];
const ALL_BUT_RECORDS: readonly Kind[] = [
  ...PRIMITIVES.map(([, kind]) => kind),
  "boolean",
  "function",
  "list",
  "instance",
  "signal",
];

const isAsync = (signature: ts.Signature): boolean => signature.getReturnType().getSymbol()?.name === "Promise";

const isClass = (symbol: ts.Symbol): boolean => (symbol.flags & ts.SymbolFlags.Class) !== 0;

const isOurs = (declaration: ts.Declaration): boolean => !declaration.getSourceFile().isDeclarationFile;

function isPublic(declaration: ts.Declaration): boolean {
  const isHidden = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return isOurs(declaration) && !isHidden && !ts.isInternalDeclaration(declaration);
}

function publicMembers(type: ts.Type): ts.Symbol[] {
  return type
    .getProperties()
    .filter(({ name, declarations = [] }) => !/^(#|__@|prototype$)/.test(name) && declarations.every(isPublic));
}

class SignatureReader implements SignatureTable {
  readonly types: ValueType[] = [];
  readonly functions: Record<string, Signature> = {};
  readonly constructors: Record<string, Signature> = {};
  readonly methods: Record<string, Record<string, Signature>> = {};
  readonly #ids = new Map<string, TypeId>();
  readonly #checker: ts.TypeChecker;

  constructor(program: ts.Program) {
    this.#checker = program.getTypeChecker();
    const api = this.#checker.getSymbolAtLocation(program.getSourceFile(API) as ts.Node) as ts.Symbol;
    for (const exported of publicMembers(this.#checker.getTypeOfSymbol(api))) this.#readValue(exported.name, exported);
  }

  /** A function, a class or a namespace. */
  #readValue(path: string, symbol: ts.Symbol): void {
    const type = this.#checker.getTypeOfSymbol(symbol);
    if (!(type.flags & ts.TypeFlags.Object)) return;
    const calls = type.getCallSignatures();
    const constructors = type
      .getConstructSignatures()
      .filter(({ declaration }) => !declaration || isPublic(declaration));
    if (calls.length > 0) this.functions[path] = this.#signature(calls);
    if (constructors.length > 0) this.constructors[path] = this.#signature(constructors);
    this.#readClass(type);
    for (const member of publicMembers(type)) this.#readValue(`${path}.${member.name}`, member);
  }

  /** Also the classes that are not exported, but that a public function or property gives. */
  #readClass(type: ts.Type): void {
    const symbol = type.getSymbol();
    if (!symbol || !isClass(symbol) || !symbol.declarations?.every(isPublic) || symbol.name in this.methods) return;
    const methods: Record<string, Signature> = (this.methods[symbol.name] = {});
    for (const member of publicMembers(this.#checker.getDeclaredTypeOfSymbol(symbol))) {
      const memberType = this.#checker.getTypeOfSymbol(member);
      const calls = memberType.getCallSignatures();
      if (calls.length > 0) methods[member.name] = this.#signature(calls);
      else this.#readClass(memberType);
    }
  }

  #signature(overloads: readonly ts.Signature[]): Signature {
    for (const overload of overloads) {
      const result = overload.getReturnType();
      this.#readClass((isAsync(overload) && this.#checker.getAwaitedType(result)) || result);
    }
    const forms = overloads.flatMap((overload) => this.#forms(overload));
    const longest = forms.reduce((a, b) => (b.length > a.length ? b : a));
    const parameters = longest.map(({ name }, at): Parameter => {
      const types = forms.flatMap((form) => form[at]?.types ?? (form.at(-1)?.isRest ? form.at(-1)?.types : []) ?? []);
      return { name, type: this.#argumentType(types), isRequired: forms.every((form) => form[at]?.isRequired) };
    });
    return { parameters, hasRest: forms.some((form) => form.at(-1)?.isRest), isAsync: overloads.every(isAsync) };
  }

  /** The lists of parameters that a signature allows: several, if its last is a union of tuples. */
  #forms({ parameters }: ts.Signature): Slot[][] {
    const slots = parameters.map((parameter): Slot => {
      const declaration = parameter.valueDeclaration as ts.ParameterDeclaration | undefined;
      const type = this.#checker.getTypeOfSymbol(parameter);
      const isRequired =
        !declaration?.initializer && !this.#checker.isTypeAssignableTo(this.#checker.getUndefinedType(), type);
      return { name: parameter.name, types: [type], isRequired, isRest: declaration?.dotDotDotToken !== undefined };
    });
    const last = slots.at(-1);
    if (!last?.isRest) return [slots];
    return this.#alternatives(last.types).map((list) => {
      const types = this.#itemTypes(list) ?? [this.#checker.getAnyType()];
      return [...slots.slice(0, -1), ...(this.#slotsOfTuple(list) ?? [{ ...last, types, isRequired: false }])];
    });
  }

  #slotsOfTuple(list: ts.Type): Slot[] | undefined {
    if (!this.#checker.isTupleType(list)) return undefined;
    const { combinedFlags, minLength, labeledElementDeclarations } = (list as ts.TupleTypeReference).target;
    if (combinedFlags & ts.ElementFlags.Variable) return undefined;
    return this.#itemTypes(list)?.map((type, at) => {
      const name = labeledElementDeclarations?.[at]?.name.getText() ?? `argument ${at + 1}`;
      return { name, types: [type], isRequired: at < minLength, isRest: false };
    });
  }

  /** A function tells an operand's classes apart itself, and says best what is wrong. Only misplaced options are refused. */
  #argumentType(types: readonly ts.Type[]): TypeId {
    const type = this.#valueType(types);
    if (!type.kinds.includes("instance")) return this.#idOf(type);
    return this.#idOf({ kinds: [...new Set([...ALL_BUT_RECORDS, ...type.kinds])], choices: [], options: type.options });
  }

  #valueType(types: readonly ts.Type[]): ValueType {
    const kinds = new Set<Kind>();
    const choices = new Set<string | number | boolean>();
    const items: ts.Type[] = [];
    const records: ts.Type[] = [];
    for (const type of this.#alternatives(types)) {
      if (type.isStringLiteral() || type.isNumberLiteral()) choices.add(type.value);
      else if (type.flags & ts.TypeFlags.BooleanLiteral) choices.add(this.#checker.typeToString(type) === "true");
      else {
        const own = this.#kindsOf(type);
        for (const kind of own) kinds.add(kind);
        if (own.includes("list")) items.push(...(this.#itemTypes(type) ?? [this.#checker.getAnyType()]));
        if (own.includes("record")) records.push(type);
      }
    }
    if (choices.has(true) && choices.has(false)) kinds.add("boolean");
    const holdsPrimitives = items.length > 0 && this.#alternatives(items).every((item) => this.#isPrimitive(item));
    return {
      kinds: [...kinds],
      choices: [...choices].filter((choice) => !kinds.has(typeof choice as Kind)),
      items: holdsPrimitives ? this.#idOf(this.#valueType(items)) : undefined,
      options:
        records.length > 0 && records.every((record) => this.#isOptions(record)) ? this.#options(records) : undefined,
    };
  }

  /** The members of unions, with each type parameter as its constraint. */
  #alternatives(types: readonly ts.Type[]): ts.Type[] {
    return types
      .map((type) => this.#checker.getBaseConstraintOfType(type) ?? type)
      .flatMap((type) => (type.isUnion() ? type.types : [type]))
      .filter(({ flags }) => !(flags & (ts.TypeFlags.VoidLike | ts.TypeFlags.Never)));
  }

  #kindsOf(type: ts.Type): readonly Kind[] {
    const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
    if (primitive) return [primitive[1]];
    if (type.isIntersection() && this.#isPrimitive(type)) return ["string"];
    if (this.#itemTypes(type)) return ["list"];
    if (type.getCallSignatures().length + type.getConstructSignatures().length > 0) return ["function"];
    const { flags = 0, declarations = [] } = type.getSymbol() ?? {};
    if (type.getSymbol()?.name === "AbortSignal") return ["signal"];
    // The standard library declares a class as an interface and a variable.
    if (flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Variable)) return ["instance"];
    const isObject = (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;
    // Any object or string may have the methods of an interface such as `Iterable`.
    const isProtocol =
      (flags & ts.SymbolFlags.Interface && !declarations.every(isOurs)) ||
      type.getProperties().some((member) => member.flags & ts.SymbolFlags.Method);
    if (!isObject) return [...ALL_BUT_RECORDS, "record"];
    if (isProtocol) return ["string", "function", "list", "instance", "record"];
    // A record in which nothing may be left out holds no options. It is one of the library's own values.
    const fields = type.getProperties();
    const isValue = fields.length > 0 && !fields.some((field) => field.flags & ts.SymbolFlags.Optional);
    return [isValue ? "instance" : "record"];
  }

  #isPrimitive(type: ts.Type): boolean {
    if (type.isIntersection()) return type.types.some((part) => this.#isPrimitive(part));
    return (type.flags & ts.TypeFlags.BooleanLike) !== 0 || PRIMITIVES.some(([flags]) => type.flags & flags);
  }

  #itemTypes(type: ts.Type): readonly ts.Type[] | undefined {
    const isList = this.#checker.isArrayType(type) || this.#checker.isTupleType(type);
    return isList ? this.#checker.getTypeArguments(type as ts.TypeReference) : undefined;
  }

  #isOptions(record: ts.Type): boolean {
    return (
      this.#kindsOf(record).length === 1 &&
      record.getProperties().length > 0 &&
      this.#checker.getIndexInfosOfType(record).length === 0
    );
  }

  #options(records: readonly ts.Type[]): Record<string, TypeId> {
    const options = records.flatMap(publicMembers);
    const typesOf = (name: string): ts.Type[] =>
      options.filter((option) => option.name === name).map((option) => this.#checker.getTypeOfSymbol(option));
    return Object.fromEntries(options.map(({ name }) => [name, this.#idOf(this.#valueType(typesOf(name)))]));
  }

  #idOf(type: ValueType): TypeId {
    const text = JSON.stringify(type);
    if (!this.#ids.has(text)) this.#ids.set(text, this.types.push(type) - 1);
    return this.#ids.get(text) as TypeId;
  }
}

/** A parameter of one overload. */
interface Slot extends Omit<Parameter, "type"> {
  readonly types: readonly ts.Type[];
  readonly isRest: boolean;
}

/** No package's types are read, which would take most of the time. A value of such a type is not checked. */
export function writeSignatures(target: string, sources: readonly string[]): void {
  const program = ts.createProgram(sources, {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2024.d.ts", "lib.esnext.disposable.d.ts", "lib.webworker.d.ts"],
    noResolve: true,
    types: [],
  });
  writeFileSync(target, JSON.stringify(new SignatureReader(program)));
}
