/** Tableau's ten colours, which can be told apart on light and dark grounds alike. */
export const PALETTE = [
  "#4e79a7",
  "#f28e2c",
  "#59a14f",
  "#e15759",
  "#76b7b2",
  "#edc949",
  "#af7aa1",
  "#ff9da7",
  "#9c755f",
  "#bab0ab",
];

export const colourAt = (position: number): string => PALETTE[position % PALETTE.length];
