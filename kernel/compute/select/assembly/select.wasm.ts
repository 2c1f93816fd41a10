export * from "./gather";
export * from "./masks";
export * from "./movement";
