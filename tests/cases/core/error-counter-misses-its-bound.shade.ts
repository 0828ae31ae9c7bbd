export function f() {
  for (let i = 0; i !== 5; i += 0) {} //~ error TS8007
  for (let i = 0; i !== 5; i--) {} //~ error TS8007
  for (let i = 0; i !== 5; i += 2) {} //~ error TS8006
  for (let i = 0; i !== 6; i += 2) {}
  for (let i = 6; i != 0; i--) {}
}
