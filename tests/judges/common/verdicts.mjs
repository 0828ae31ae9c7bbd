// What a judge throws for a case that neither passes nor fails.

/** Thrown where a judge has no verdict. Any other error is a failure. */
export class NotRun extends Error {}

/** A `NotRun` that one line may cause, so that the rest of the program could run without it. */
export class Unsupported extends NotRun {}
