export { display } from "../base/display.ts";
