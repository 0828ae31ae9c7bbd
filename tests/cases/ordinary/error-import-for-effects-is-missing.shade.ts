// What a file that cannot be read does as it loads is unknown.
import "./_nowhere.shade"; //~ error TS8072
