/** A call that changes nothing, and says why. */
export class Refusal extends Error {
  constructor(
    name: 'StepOutOfOrder' | 'TaskExpired' | 'TaskBusy' | 'StepInterrupted' | 'ValueError' | 'StateError',
    message: string,
  ) {
    super(message);
    this.name = name;
  }
}
