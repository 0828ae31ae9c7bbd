let n = 1.5;

export function bump() {
  n++;
}

export { n as default };
