let level = 1.5;

class Setup {
  static { level = 5; } //~ error TS8014
}

export const read = () => level;
