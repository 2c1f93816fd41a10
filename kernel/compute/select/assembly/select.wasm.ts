export * from "./bits";
export * from "./gather";
export * from "./layouts";
export * from "./masks";
export * from "./movement";
export * from "./rows";
