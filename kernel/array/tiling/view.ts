// A view says where each position of a result lies in its source. Slicing, transposing and broadcasting are all views.
import type { Shape } from "../../values/shape.ts";

/** Along one axis of the source, the position is `start` plus `step` times that along the result's `axis`. */
export interface Track {
  readonly start: number;
  readonly step: number;
  readonly axis: number;
}

/** A track for each axis of the source. */
export type View = readonly Track[];

export function following(axis: number): Track {
  return { start: 0, step: 1, axis };
}

export function fixedAt(start: number): Track {
  return { start, step: 0, axis: 0 };
}

export function broadcastView(source: Shape, ndim: number): View {
  return source.map((length, at) => (length === 1 ? fixedAt(0) : following(at + ndim - source.length)));
}

/** The view of a source from a result, where `near` leads to an array between them and `far` on from there. */
export function compose(near: View, far: View): View {
  return far.map((track) => {
    if (track.step === 0) return track;
    const { start, step, axis } = near[track.axis];
    return { start: track.start + track.step * start, step: track.step * step || 0, axis };
  });
}

export function sourcePosition(view: View, position: readonly number[]): number[] {
  return view.map(({ start, step, axis }) => (step === 0 ? start : start + step * position[axis]));
}

/** Whether a result of this shape reads some value of the source more than once. */
export function repeatsValues(view: View, shape: Shape): boolean {
  return shape.some((length, at) => length > 1 && !view.some(({ step, axis }) => step !== 0 && axis === at));
}

/** Whether the source's last axis is not the one along which the result moves fastest. */
export function isTransposed(view: View): boolean {
  const axes = view.filter(({ step }) => step !== 0).map(({ axis }) => axis);
  return axes.some((axis) => axis > axes[axes.length - 1]);
}

export function isIdentity(view: View, shape: Shape): boolean {
  const stays = ({ start, step, axis }: Track, at: number): boolean =>
    start === 0 && (shape[at] === 1 || (step === 1 && axis === at));
  return view.length === shape.length && view.every(stays);
}
