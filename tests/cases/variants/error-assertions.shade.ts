const SIZE = 3;
const LATE: override<u32> = 1;
const_assert(SIZE % 2 === 0, "the tile is halved"); //~ error TS8131
const_assert(LATE > 0); //~ error TS8131
