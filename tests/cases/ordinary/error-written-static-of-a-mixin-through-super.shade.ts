// In JavaScript the write makes a static on `Left`, and `super.n` stays 0.
const Counting = () => class { static n = 0; };

class Left extends Counting() {
  static before() {
    this.n++;
    return super.n; //~ error TS8035
  }
}
