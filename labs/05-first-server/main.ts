// The program that a host starts.
import { servePkb } from "./pkb.ts";

servePkb();
