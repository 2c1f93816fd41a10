// The cumulative folds. Any other number is the least.
export const SUM = 0;
export const PRODUCT = 1;
export const GREATEST = 2;
