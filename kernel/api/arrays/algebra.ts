export const algebra = {};
