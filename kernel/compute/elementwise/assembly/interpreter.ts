// Runs a chain of element-wise primitives on short strips, so that all of its operands stream from memory together and
// its intermediate values never leave the nearest cache.

/** Where an operand's current strip lies, and how many bytes further on the next one does. */
@unmanaged
class Register {
  address: usize;
  step: usize;
}

@unmanaged
class Instruction {
  /** The primitive's index in the table. */
  primitive: u32;
  operands: i32;
  type: i32;
  out: Register;
  a: Register;
  b: Register;
  c: Register;
}

/** The address of the instruction that ran last, which tells what a trap means. */
export let lastInstruction: usize = 0;

/** The instructions lie from `program` up to `registers`, and the registers that move from there up to `end`. */
export function interpret(program: usize, registers: usize, end: usize, count: usize, strip: usize): void {
  while (true) {
    const length = min(count, strip);
    let at = program;
    do {
      lastInstruction = at;
      const op = changetype<Instruction>(at);
      const out = op.out.address;
      const a = op.a.address;
      if (op.operands == 2) call_indirect<void>(op.primitive, op.type, length, out, a, op.b.address);
      else if (op.operands == 1) call_indirect<void>(op.primitive, op.type, length, out, a);
      else call_indirect<void>(op.primitive, op.type, length, out, a, op.b.address, op.c.address);
    } while ((at += offsetof<Instruction>()) < registers);
    if ((count -= length) == 0) return;
    for (at = registers; at < end; at += offsetof<Register>()) {
      const register = changetype<Register>(at);
      register.address += register.step;
    }
  }
}
