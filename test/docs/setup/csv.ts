import { writeFileSync } from "node:fs";

writeFileSync("2019-06-01.csv", "date,price\n2019-06-01,120\n2019-06-01,80\n");
writeFileSync("areas.csv", "code,name\n01,Málaga\n02,-\n", "latin1");
