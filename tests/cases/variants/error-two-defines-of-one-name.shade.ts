import { MSAA } from "./_features.shade";

const SKINNED: define<bool> = MSAA; //~ error TS8023
