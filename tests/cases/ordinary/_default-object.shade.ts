let settings = array(1.5, 2.5);

export function reset() {
  settings = array(0.5, 0.5);
}

export default settings; //~ error TS8014
