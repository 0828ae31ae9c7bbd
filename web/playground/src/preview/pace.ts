/** A moving picture aims for frames of this length. It leaves room for the wait that a 30 Hz screen adds to any. */
const MOVING_MS = 50;
/** A picture at rest may take this long, which is well short of what makes a driver reset. */
const RESTING_MS = 1000;
const SMALLEST = 1 / 8;

/** Picks the share of the full width to draw at, so that a heavy shader leaves the page usable. */
export class Pace {
  /** For a picture that has just changed. */
  moving = SMALLEST;
  /** For drawing the last picture again. It is absent once that is as sharp as it will be. */
  sharper: number | undefined;

  /** Learns from a frame that was drawn at `scale`. */
  record(scale: number, milliseconds: number): void {
    // Time goes with the square of the scale.
    const growth = (budget: number) => Math.min(2, Math.sqrt(budget / milliseconds));
    const change = growth(MOVING_MS);
    // A small change is not worth the shimmer.
    if ((change > 1.1 && scale >= this.moving) || (change < 0.8 && scale <= this.moving)) {
      this.moving = Math.min(1, Math.max(SMALLEST, scale * change));
    }
    this.sharper = scale < 1 && growth(RESTING_MS) > 1.25 ? Math.min(1, scale * growth(RESTING_MS)) : undefined;
  }
}
