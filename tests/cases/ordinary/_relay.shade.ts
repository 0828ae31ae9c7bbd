import n from "./_live.shade";

export default n;
