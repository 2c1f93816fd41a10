// The runtime's allocator, which `runtime.ts` provides. An arena is known by its id.

/** Returns uncleared memory that ends in 64 bytes of padding, so that a vector may begin at any byte of it. */
export declare function alloc(arena: i32, bytes: usize): usize;

export declare function free(arena: i32, address: usize): void;
