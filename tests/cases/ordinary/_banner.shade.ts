import { TABLE } from "./_host.shade";

const shown = console.log(TABLE.join(" "));
